"""What is known of particular compilers' programs, and of the ways in which IR can tell them to use other files."""

import os

_SINGLE_PASS_PROGRAMS = {"iree-compile": "iree-opt"}

IR_THAT_REACHES_OUT = {
    "apply_registered_pass": "a transform script can run any pass, with any options",
    "mlir_reproducer": "some versions of MLIR run the pipeline that it holds",
    "cmd-options": "it is passed on to a GPU assembler",
}
"""Words in IR that make a compiler do more than the pipeline says, each with the reason."""


def single_pass_program(path: str) -> str:
    """`iree-compile` runs only whole pipelines. `iree-opt`, which is installed beside it, runs a single pass."""
    folder, program = os.path.split(path)
    return os.path.join(folder, _SINGLE_PASS_PROGRAMS.get(program, program))


def can_be_named(pass_argument: str) -> bool:
    """IREE prints this pass in its pipelines, but does not register it or print the passes that it holds."""
    return pass_argument != "iree-op-pipeline-adaptor"
