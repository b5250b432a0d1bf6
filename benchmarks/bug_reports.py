"""From a failure to a report: `source`, `reduce` and `bisect`, on a small and a large model."""

import subprocess
import tempfile
from pathlib import Path

from benchmarks.logs import LOWER, SMALL
from benchmarks.measure import ask, command, report
from benchmarks.models import transformer

LAYERS = (2, 60)


def record(folder, model, *flags):
    """The compiler reads the model by a short name, so that its locations are short."""
    (folder / "model.mlir").write_text(model)
    log = folder / "compile.log"
    with log.open("wb") as file:
        compiler = ["torch-mlir-opt", "model.mlir", LOWER, "-o", "/dev/null", *flags]
        subprocess.run(compiler, cwd=folder, stderr=file, check=False)
    return log


def source(_):
    with tempfile.TemporaryDirectory() as scratch:
        for layers in LAYERS:
            model = transformer(layers)
            line = model[: model.rindex("softmax")].count("\n") + 1
            log = record(Path(scratch), model, "--mlir-print-ir-after-all", "--mlir-print-debuginfo")
            seconds = command("irstep", "source", log, f"model.mlir:{line}", runs=3)[0]
            listed = command("irstep", "list", log, runs=3)[0]
            what = f"`source`, {layers} layers ({log.stat().st_size / 1e6:.0f} MB)"
            report(what, f"{seconds:.2f} s", f"`list` {listed:.2f} s")


def reduce(_):
    """torch-mlir has no lowering for the op that stands in for the last layer's activation."""
    with tempfile.TemporaryDirectory() as scratch:
        for layers in LAYERS:
            model = "erfinv".join(transformer(layers).rsplit("silu", 1))
            log = record(Path(scratch), model, "--mlir-print-ir-before-all")
            words = ["reduce", log, "--tool", "torch-mlir-opt", "-o", f"{scratch}/bug", "--force"]
            seconds = command("irstep", *words, runs=1)[0]
            answer = ask(*words)
            sizes = f"{answer['ops_before']:,} ops to {answer['ops_after']} in {answer['runs']} runs"
            report(f"`reduce`, {layers} layers", f"{seconds:.1f} s, {sizes}")


def bisect(logs):
    """The test takes no time, so this is what irstep needs to put the programs together."""
    for log, op in ((SMALL, "tensor.empty"), (logs.resnet, "vm.module")):
        seconds = command("irstep", "bisect", log, "--", "sh", "-c", f'! grep -q {op} "$0"', "{}", runs=1)[0]
        report(f"`bisect`, {log.stem}", f"{seconds:.2f} s", f"`list` {command('irstep', 'list', log, runs=3)[0]:.2f} s")
