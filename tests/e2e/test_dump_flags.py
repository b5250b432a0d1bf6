"""Every command, on logs of one compile under each combination of dump flags.

The log with both dumps of each pass is the truth. Another may say `unknown` or give a caveat, but never the opposite.
"""

import subprocess
from functools import cache

import pytest

from irstep.cli.main import main
from tests.helpers import LOGS, read

pytestmark = pytest.mark.compilers

BEFORE, AFTER, MODULE = "-print-before-all", "-print-after-all", "-print-module-scope"
LLVM_DUMPS = [AFTER, BEFORE, f"{BEFORE} {AFTER}", "-print-changed", "-print-changed -print-before-changed"]
LLVM_FLAGS = [
    *(f"{dumps} {scope}" for dumps in LLVM_DUMPS for scope in ("", MODULE, "-print-loop-func-scope")),
    *(f"-print-changed={mode}" for mode in ("quiet", "diff", "diff-quiet", "cdiff")),
    f"{AFTER} -time-passes",
    f"{AFTER} -filter-print-funcs=total",
]

MLIR_BEFORE, MLIR_AFTER = "--mlir-print-ir-before-all", "--mlir-print-ir-after-all"
SERIAL = "--mlir-disable-threading"
MLIR_DUMPS = [MLIR_AFTER, MLIR_BEFORE, f"{MLIR_BEFORE} {MLIR_AFTER}", f"{MLIR_AFTER} --mlir-print-ir-after-change"]
MLIR_FLAGS = [
    *(f"{dumps} {SERIAL} {scope}" for dumps in MLIR_DUMPS for scope in ("", "--mlir-print-ir-module-scope")),
    *(f"{MLIR_AFTER} {SERIAL} --mlir-print-{form}" for form in ("debuginfo", "op-generic", "local-scope")),
    f"{MLIR_AFTER} --mlir-timing",
]

COMPILERS = {
    "opt": "opt-22 -O2 -disable-output",
    "x86": "llc-22 -mtriple=x86_64-linux-gnu -o /dev/null",
    "riscv": "llc-22 -mtriple=riscv64 -o /dev/null",
    "iree": "iree-compile - -o /dev/null --iree-hal-target-device=local "
    "--iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic",
}
CASES = [(name, flags) for name in COMPILERS for flags in (MLIR_FLAGS if name == "iree" else LLVM_FLAGS)]


def run(command, stdin=b""):
    return subprocess.run(command.split(), input=stdin, capture_output=True, check=True, timeout=300)


@cache
def input_of(compiler):
    if compiler == "iree":
        return (LOGS / "inputs/scale.mlir").read_bytes()
    target = "riscv64" if compiler == "riscv" else "x86_64-linux-gnu"
    unoptimised = "-Xclang -disable-llvm-passes" if compiler == "opt" else ""
    command = f"clang-22 --target={target} -O2 -g {unoptimised} -S -emit-llvm -x c - -o -"
    return run(command, (LOGS / "formats/total.c").read_bytes()).stdout


def log_of(compiler, flags):
    return run(f"{COMPILERS[compiler]} {flags}", input_of(compiler)).stderr


@cache
def truth(compiler, is_of_module):
    flags = f"{MLIR_BEFORE} {MLIR_AFTER} {SERIAL}" if compiler == "iree" else f"{BEFORE} {AFTER}"
    log = read(log_of(compiler, f"{flags} {MODULE}" if is_of_module else flags))
    return [(step.name, log.status(step)) for step in log.steps]


def check_steps(log, expected):
    statuses = [log.status(step) for step in log.steps]
    assert not {"failed", "unfinished"} & set(statuses)
    assert "changed" in statuses
    assert {step.run for step in log.steps} == {1}
    if [step.name for step in log.steps] != [name for name, _ in expected]:
        return  # These flags leave passes out, or put them in another order.
    wrong = [
        (step.number, step.name, status)
        for step, status, (_, true_status) in zip(log.steps, statuses, expected, strict=True)
        if {status, true_status} == {"changed", "unchanged"} and not (log.caveats(step) or step.header.verdict)
    ]
    assert wrong == []


def commands(log, folder):
    changed = [step.number for step in log.steps if log.status(step) == "changed"]
    yield from (["list"], ["list", "--stat"], ["why"], ["patterns"], ["overview"], ["find", "add"])
    yield ["compare", folder / "a.log"]
    yield ["export", "-o", folder / "page.html"]
    yield ["split", "-o", folder / "steps"]
    language = log.step(changed[-1]).language
    first = next(number for number in changed if log.step(number).language is language)
    yield ["diff", f"{first}..{changed[-1]}"]
    for number in changed[:: len(changed) // 2 + 1]:
        yield from (["show", number], ["diff", number], ["changes", number], ["history", number, 5])
        yield ["repro", number, "-o", folder / f"repro{number}"]


@pytest.mark.parametrize(("compiler", "flags"), CASES)
def test_steps_are_believable_and_no_command_breaks(compiler, flags, tmp_path, capfd):
    data = log_of(compiler, flags)
    (tmp_path / "a.log").write_bytes(data)
    log = read(data)
    for command, *arguments in commands(log, tmp_path):
        status = main([command, str(tmp_path / "a.log"), *map(str, arguments)])
        error = capfd.readouterr().err
        may_refuse = command in ("history", "repro", "split", "patterns")
        assert status == 0 or (may_refuse and error.startswith("irstep: ")), (command, arguments, error)
    check_steps(log, truth(compiler, MODULE in flags))
