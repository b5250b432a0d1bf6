"""Runs the passes of a compile one at a time, on IR without locations, so that each op gets a location of its own.

usage: python -m benchmarks.origins.record FOLDER MODEL:TARGET ...
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.logs import compilers_python
from benchmarks.origins.models import text_of
from tests.diff.changes.located import step_in

CPU = "--iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu="
AMD = "--iree-hal-target-device=hip --iree-rocm-target="
IREE_TARGETS = {
    "x86": CPU + "generic",
    "zen": CPU + "znver4",
    "arm": CPU + "generic --iree-llvmcpu-target-triple=aarch64-linux-gnu",
    "vmvx": "--iree-hal-target-device=local --iree-hal-local-target-device-backends=vmvx",
    "mi200": AMD + "gfx90a",
    "mi300": AMD + "gfx942",
    "rdna": AMD + "gfx1100",
    "cuda": "--iree-hal-target-device=cuda --iree-cuda-target=sm_80",
    "vulkan": "--iree-hal-target-device=vulkan",
}
DUMPS = ["-o", os.devnull, "--mlir-disable-threading", "--mlir-print-ir-before-all", "--mlir-print-ir-after-all"]
DUMPS += ["--mlir-print-local-scope", "--mlir-elide-elementsattrs-if-larger=64"]
FEWEST_NEW_OPS = 15
DUMPS_OF_ONE_PASS = (2, 4)
"""IREE's ConvertToLLVM runs a child. A pass that runs more is a pipeline, whose passes are recorded by themselves."""

BUFFERIZE = "one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map}"
TO_BUFFERS = ["linalg-generalize-named-ops", "linalg-fold-unit-extent-dims", "linalg-fuse-elementwise-ops", BUFFERIZE]
TO_BRANCHES = ["expand-strided-metadata", "lower-affine", "convert-scf-to-cf"]
TO_LLVM = ["convert-math-to-llvm", "finalize-memref-to-llvm", "convert-arith-to-llvm", "convert-func-to-llvm"]
ROUTES = {
    "loops": ["convert-linalg-to-loops", "math-expand-ops", "arith-expand", *TO_BRANCHES, *TO_LLVM],
    "vectors": [
        "convert-linalg-to-affine-loops",
        "func.func(affine-super-vectorize{virtual-vector-size=8})",
        "func.func(affine-loop-unroll{unroll-factor=2})",
        *["lower-affine", "convert-vector-to-scf", "convert-scf-to-cf", "convert-vector-to-llvm", "convert-to-llvm"],
    ],
    "gpu": [
        "convert-linalg-to-parallel-loops",
        "scf-parallel-loop-tiling{parallel-loop-tile-sizes=4,4}",
        "func.func(gpu-map-parallel-loops)",
        *["convert-parallel-loops-to-gpu", "gpu-kernel-outlining", *TO_BRANCHES],
    ],
}


def record(folder, compile_name):
    """Writes PASS.log for each pass that makes enough ops."""
    model, target = compile_name.split(":")
    recorder = of_upstream if target == "upstream" else of_iree if target in IREE_TARGETS else of_triton
    logs = {}
    for name, log in recorder(model, target):
        is_one_pass = log.count(b"IR Dump") in DUMPS_OF_ONE_PASS
        if name not in logs and is_one_pass and len(step_in(log).origins()) >= FEWEST_NEW_OPS:
            logs[name] = log
    folder.mkdir(parents=True, exist_ok=True)
    for name, log in logs.items():
        (folder / f"{name}.log").write_bytes(log)


def run(*command, text, **options):
    """In a folder of its own, where the text is `m.mlir`."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "m.mlir").write_text(text)
        return subprocess.run(command, cwd=scratch, capture_output=True, timeout=200, **options)


def log_of(tool, text, passes):
    done = run(tool, "m.mlir", f"--pass-pipeline=builtin.module({passes})", *DUMPS, "--mlir-print-debuginfo", text=text)
    return b"" if done.returncode else done.stderr


def output_of(tool, text, passes):
    return run(tool, "m.mlir", f"--pass-pipeline=builtin.module({passes})", text=text).stdout.decode()


def of_iree(model, target):
    """Of each pass, the steps that add the most lines. One that needs the IR around its op may fail by itself."""
    steps = defaultdict(list)
    with tempfile.TemporaryDirectory() as tree:
        flags = [*IREE_TARGETS[target].split(), *DUMPS, f"--mlir-print-ir-tree-dir={tree}"]
        run("iree-compile", "m.mlir", *flags, text=text_of(model))
        for name, argument, before, after in steps_in(tree):
            steps[name].append(((masked_lines(after) - masked_lines(before)).total(), argument, before))
    for name, found in steps.items():
        for new_lines, argument, before in sorted(found, reverse=True)[:2]:
            op = before.split()[0]
            if new_lines >= FEWEST_NEW_OPS:
                yield name, log_of("iree-opt", before, argument if op == "module" else f"{op}({argument})")


def steps_in(tree):
    """A module of device code gets the target of the op around it, without which the last conversions cannot run."""
    target = ""
    for folder, _, names in os.walk(tree):
        names.sort(key=lambda name: [int(number) for number in re.match(r"[\d_]+", name)[0].split("_") if number])
        started = {}
        for name in names:
            header, _, text = Path(folder, name).read_text().partition("\n")
            if found := re.search(r"hal.executable.variant public \S+ target\((<.*>)\)", text):
                target = f"hal.executable.target = #hal.executable.target{found[1]}"
            if "hal_executable_variant" in folder and text.startswith("module {"):
                text = text.replace("module {", f"module attributes {{{target}}} {{", 1)
            if found := re.match(r"// -----// IR Dump (Before|After) (\w+): (.*?) (?:\(.*)?//-----", header):
                if found[1] == "Before":
                    started[found[2]] = text
                elif found[2] in started:
                    yield found[2].removesuffix("Pass"), found[3], started.pop(found[2]), text


def masked_lines(text):
    return Counter(re.sub(r"%[\w$.-]+", "%", text).split("\n"))


def of_upstream(model, _):
    torch = output_of("torch-mlir-opt", text_of(model), "torchdynamo-export-to-torch-backend-pipeline")
    for dialect in ("tosa", "stablehlo", "linalg"):
        yield f"torch-to-{dialect}", log_of("torch-mlir-opt", torch, f"func.func(convert-torch-to-{dialect})")
    tosa = output_of("torch-mlir-opt", torch, "torch-backend-to-tosa-backend-pipeline")
    yield from one_by_one("tosa", tosa, ["func.func(tosa-to-linalg-named)", "func.func(tosa-to-linalg)"])
    tensors = output_of("torch-mlir-opt", torch, "torch-backend-to-linalg-on-tensors-backend-pipeline")
    buffers = yield from one_by_one("tensors", tensors, [*TO_BUFFERS, "canonicalize"])
    for route, passes in ROUTES.items():
        lowered = yield from one_by_one(route, buffers, passes)
        kernel = max(re.findall(r"(?ms)^  gpu.module.*?^  }$", lowered), key=len, default="")
        for dialect in ("nvvm", "rocdl") if kernel else ():
            yield f"gpu-to-{dialect}", log_of("mlir-opt-22", kernel, f"gpu.module(convert-gpu-to-{dialect})")


def one_by_one(route, text, passes):
    for each in passes:
        name = re.match(r"(?:func\.func\()?([\w-]+)", each)[1]
        yield f"{route}-{name}", log_of("mlir-opt-22", text, each)
        text = output_of("mlir-opt-22", text, each)
    return text


def of_triton(kernel, target):
    with tempfile.TemporaryDirectory() as scratch:
        command = [compilers_python(), Path(__file__).with_name("kernels.py"), kernel, target, scratch]
        run(*command, text="", check=True, env={**os.environ, "TRITON_CACHE_DIR": f"{scratch}/cache"})
        yield from ((log.stem, log.read_bytes()) for log in sorted(Path(scratch).glob("*.log")))


if __name__ == "__main__":
    for name in sys.argv[2:]:
        record(Path(sys.argv[1], name), name)
