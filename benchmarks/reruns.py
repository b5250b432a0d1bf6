"""A long session: the app reruns a small compile many times, and must hold no more at the end than at the start."""

import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.measure import family, megabytes, report
from tests.pseudo_terminal import Terminal

RERUNS = 500
RERUNS_PER_SAMPLE = 5
PROGRAM = """func.func @edit{number}x(%x: i32) -> i32 {{
  %zero = arith.constant 0 : i32
  %sum = arith.addi %x, %zero : i32
  return %sum : i32
}}
"""


def open_files(pid):
    """The status of each descriptor of irstep's processes."""
    statuses = []
    for each in family(pid):
        with suppress(OSError):
            statuses += [os.stat(link) for link in Path(f"/proc/{each}/fd").iterdir()]
    return statuses


def sample(pid):
    files = open_files(pid)
    nameless = {status.st_ino: status.st_size for status in files if not status.st_nlink}
    return {
        "memory, MB": megabytes(pid),
        "descriptors": len(files),
        "processes": len(family(pid)),
        "disk, kB": sum(nameless.values()) / 1000,
    }


def reruns(_logs, compiler="torch-mlir-opt"):
    samples = []
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "model.mlir")
        model.write_text(PROGRAM.format(number=0))
        with Terminal(f"exec irstep run --watch -- {compiler} {model} --canonicalize --cse") as terminal:
            terminal.prints("exit status 0")
            started = time.perf_counter()
            for number in range(1, RERUNS + 1):
                terminal.output.clear()
                model.write_text(PROGRAM.format(number=number))
                terminal.prints(rf"@edit{number}x\(")
                if number % RERUNS_PER_SAMPLE == 0:
                    samples.append(sample(terminal.pid))
            seconds = (time.perf_counter() - started) / RERUNS
    quarter = len(samples) // 4
    report(f"{RERUNS} reruns, from an edit to its IR", f"{seconds * 1000:.0f} ms")
    for figure in samples[0]:
        values = [each[figure] for each in samples]
        peaks = [max(values[start : start + quarter]) for start in range(0, len(values), quarter)]
        report(f"{RERUNS} reruns, {figure}", "peak by quarter: " + ", ".join(f"{peak:.0f}" for peak in peaks))
