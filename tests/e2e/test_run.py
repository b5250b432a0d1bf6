import subprocess

import pytest

from tests.helpers import LOGS, SAMPLES
from tests.pseudo_terminal import Terminal

pytestmark = pytest.mark.compilers

LOWER = "--pass-pipeline=builtin.module(torchdynamo-export-to-torch-backend-pipeline,torch-backend-to-linalg-on-tensors-backend-pipeline)"  # noqa: E501


MODEL = SAMPLES / "inputs/forward.mlir"


@pytest.mark.parametrize(
    "command",
    [
        ["torch-mlir-opt", MODEL, LOWER],
        ["iree-opt", LOGS / "inputs/calls.mlir", "--inline"],
        [
            "iree-compile",
            LOGS / "inputs/scale.mlir",
            "--iree-hal-target-device=local",
            "--iree-hal-local-target-device-backends=vmvx",
        ],
    ],
    ids=lambda command: command[0],
)
def test_run_knows_the_flags_and_keeps_stdout_apart(irstep, tmp_path, command):
    answer = irstep.json("run", "--stdout", tmp_path / "out", "--", *command)
    assert answer["exit_status"] == 0 and {step["status"] for step in answer["steps"]} == {"changed", "unchanged"}
    assert (tmp_path / "out").read_bytes() == subprocess.run(command, capture_output=True).stdout


def test_the_drilldown_of_a_release_build():
    with Terminal(f"irstep run -- torch-mlir-opt {MODEL} --torch-decompose-complex-ops") as terminal:
        terminal.shows("exit status 0", "after DecomposeComplexOps")
        terminal.send("\r")
        terminal.shows("by replay", "DecomposeAtenSoftmaxIntOp", "before the rewrite", seconds=120)


def test_quitting_early_leaves_the_compilers_output_whole(tmp_path):
    command = f"torch-mlir-opt - '{LOWER}' --mlir-print-ir-after-all -o {tmp_path}/out.mlir"
    late_input = f"until [ -e {tmp_path}/go ]; do sleep 0.1; done; cat {MODEL}"
    with Terminal(f"({late_input}) | {command} 2>&1 | irstep -; echo ${{PIPESTATUS[@]}} done; sleep 60") as terminal:
        terminal.shows("Waiting")
        terminal.send("q")
        terminal.shows("the compiler runs on")
        (tmp_path / "go").touch()
        terminal.shows("0 0 0 done")
    assert (tmp_path / "out.mlir").read_bytes() == subprocess.run(
        ["torch-mlir-opt", MODEL, LOWER], capture_output=True
    ).stdout
