"""`irstep run` on a model with real weights, against the plain compile."""

import filecmp
import subprocess
import tempfile
from pathlib import Path

from benchmarks.logs import LOWER
from benchmarks.measure import command, report
from irstep.source.compiler import Compile
from irstep.source.source import DEFAULT_LIMIT

EXPORT = Path(__file__).with_name("export_distilgpt2.py")
TORCH_PYTHON = Path(__file__).parent.parent / "build/torch/bin/python"


def exported_model(folder):
    model = folder / "distilgpt2.mlir"
    if not model.exists():
        print(f"writing {model.name}", flush=True)
        subprocess.run([TORCH_PYTHON, EXPORT, folder / "partial"], check=True)
        (folder / "partial").rename(model)
    return model


def weights(logs):
    model = exported_model(logs.folder)
    compiler = ["torch-mlir-opt", str(model), LOWER, "-o"]
    with tempfile.TemporaryDirectory() as scratch:
        plain, _ = command(*compiler, f"{scratch}/plain", runs=3)
        seconds, _ = command("irstep", "run", "--", *compiler, f"{scratch}/logged", runs=3)
        assert filecmp.cmp(f"{scratch}/plain", f"{scratch}/logged", shallow=False), "the output differs"
    result = f"{seconds:.1f} s, {seconds / plain:.1f}x"
    report("`run` on distilgpt2, until every step is listed", result, f"the plain compile: {plain:.1f} s")

    source = Compile([*compiler, "/dev/null"], DEFAULT_LIMIT).source
    source.record()
    stored = source.store.stored_size()
    report("What that stores", f"{stored / 1e6:,.0f} MB", f"the model: {model.stat().st_size / 1e6:,.0f} MB")
