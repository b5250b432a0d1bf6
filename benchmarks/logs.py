"""Makes the benchmark's logs with the real compilers, which must be on PATH. Logs that are there are kept."""

import gzip
import shutil
import subprocess
from pathlib import Path

from benchmarks.models import residual_network, transformer

TRITON = Path(__file__).parent.parent / "sample_logs/inputs/triton.sh"
LOWER = "--pass-pipeline=builtin.module(torchdynamo-export-to-torch-backend-pipeline,torch-backend-to-linalg-on-tensors-backend-pipeline)"  # noqa: E501
TORCH = ["torch-mlir-opt", "-", LOWER, "-o", "/dev/null", "--mlir-print-ir-after-all"]
IREE = ["iree-compile", "-", "-o", "/dev/null", "--mlir-print-ir-after-all", "--iree-hal-target-device=local"]
IREE += ["--iree-hal-local-target-device-backends=llvm-cpu", "--iree-llvmcpu-target-cpu=generic"]


SMALL = Path(__file__).parent.parent / "sample_logs/forward.log"


class Logs:
    """Where the logs are."""

    def __init__(self, folder):
        self.folder = folder
        self.llama = folder / "torch-llama.log"
        self.bert = folder / "iree-bert.log"
        self.matmul = folder / "triton-matmul.log"
        self.resnet = folder / "iree-resnet.log"
        self.large = [self.llama, self.bert, self.matmul, self.resnet]


def compilers_python():
    """The one that has Triton."""
    return Path(shutil.which("torch-mlir-opt")).with_name("python")


def long_lines(file):
    """Three steps, each with a 50 MB constant on one line."""
    weights = b"0000803F" * (50_000_000 // 8)
    for step in range(3):
        file.write(b"// -----// IR Dump After Pass%d (pass) //----- //\nfunc.func @f() {\n" % step)
        file.write(b'  %%0 = arith.constant dense<"0x%s"> : tensor<%dxf32>\n' % (weights, len(weights) // 8))
        file.write(b"  %%1 = arith.constant %d : i32\n  return\n}\n\n" % step)


def make_logs(folder):
    folder.mkdir(parents=True, exist_ok=True)

    def compiled(command, model=None):
        def write(file):
            subprocess.run(command, input=model and model().encode(), stdout=file, stderr=file, check=True)

        return write

    def copies(name, count):
        def write(file):
            for _ in range(count):
                with open(folder / name, "rb") as log:
                    shutil.copyfileobj(log, file)

        return write

    def packed(file):
        with gzip.open(file, "wb", compresslevel=1) as archive:
            copies("torch-llama.log", 1)(archive)

    def stamped(file):
        with open(folder / "torch-llama.log", "rb") as log:
            file.writelines(b"2027-01-01T10:00:%02d.000Z %s" % (n % 60, line) for n, line in enumerate(log))

    recipes = {
        "torch-llama.log": compiled(TORCH, lambda: transformer(120)),
        "iree-bert.log": compiled(IREE, lambda: transformer(12)),
        "triton-matmul.log": compiled([TRITON, compilers_python(), "gram"]),
        "iree-resnet.log": compiled(IREE, lambda: residual_network(4)),
        "iree-bert-x10.log": copies("iree-bert.log", 10),
        "torch-llama.log.gz": packed,
        "torch-llama-stamped.log": stamped,
        "long-lines.log": long_lines,
    }
    for name, write in recipes.items():
        if not (folder / name).exists():
            print(f"writing {name}", flush=True)
            with open(folder / "partial", "wb") as file:
                write(file)
            (folder / "partial").rename(folder / name)
    if not (folder / "resnet-tree").exists():
        command = [*IREE, f"--mlir-print-ir-tree-dir={folder / 'resnet-tree'}", "--mlir-disable-threading"]
        subprocess.run(command, input=residual_network(4).encode(), check=True)
