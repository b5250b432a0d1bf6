"""The patterns of a step without a debug build: reruns it with the action log, then with the debug counter."""

import os
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from irstep.analysis.reproduce import reproduce
from irstep.analysis.sides import Sides
from irstep.compilers.tools import single_pass_program
from irstep.diff.match import align
from irstep.errors import IrstepError
from irstep.ir.reader import same_but_for_names
from irstep.ir.units import Unit, find_unit, unit_at
from irstep.log.actions import Execution, read_actions
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step
from irstep.source.compiler import find_tool, options_of
from irstep.syntax.language import MLIR


class Effect(NamedTuple):
    attempt: int
    """From 1; 0 is what the driver folds and erases with no pattern at all."""
    sides: Sides


def recorded_executions(log: Log, path: str) -> dict[int, Execution]:
    """The steps' executions in an action log of the same compile."""
    with open(path, errors="replace", encoding="utf-8") as file:
        executions = [each for each in read_actions(file) if "OpToOpPassAdaptor" not in each.name]
    if not executions:
        raise IrstepError(f"{path} holds no actions; --log-actions-to=FILE writes them")
    steps = sorted((step for step in log.steps if step.line), key=lambda step: step.line or 0)
    found = {}
    for symbol in {each.symbol for each in executions}:  # Threads order the functions differently in the two files.
        mine, theirs = [s for s in steps if s.op[1] == symbol], [e for e in executions if e.symbol == symbol]
        found.update({mine[i].number: theirs[j] for i, j in align([s.name for s in mine], [e.name for e in theirs])})
    return found


class Rerun:
    """It uses pipes, not files: none is left behind, and the compiler cannot delete the action log when it aborts."""

    def __init__(self, log: Log, step: Step, tool: str) -> None:
        self._tool = find_tool(single_pass_program(find_tool(tool)))
        self._step = step
        self._on_progress = log.on_progress
        self._reproducer = reproduce(log, step)
        self._logged = log.texts.expanded(step.after) if step.after else None
        assert step.before and step.dump
        self._input = log.texts.expanded(step.before)
        self._like = Unit(step.dump.body.op, step.dump.body.symbol, self._input, 0)

    def attempts(self) -> Execution:
        self._require("--log-actions-to")
        done = self._run("--log-actions-to=-", "-o", os.devnull)
        lines = done.stdout.decode(errors="replace").split("\n")
        executions = [each for each in read_actions(lines) if each.name == self._step.name]
        if not executions:
            raise IrstepError(f"{self._tool} did not run the pass: {_first_line(done.stderr)}")
        merged = Execution(executions[0].name, "")
        for each in executions:
            merged.attempts += each.attempts
            merged.converts = merged.converts or each.converts
        return merged

    def effects(self, execution: Execution) -> Iterator[Effect]:
        """Each attempt that changed the IR, found by bisection."""
        self._require("--mlir-debug-counter")
        if execution.converts:
            raise IrstepError("a conversion fails when it is cut short, so it cannot be replayed pattern by pattern")
        total = len(execution.attempts)
        results = {count: self._result(count) for count in (0, total)}
        if self._logged is None:
            raise IrstepError("the log does not show this step's result, so a replay cannot be checked against it")
        if not same_but_for_names(self._logged, results[total]):
            hint = " ".join(self._reproducer.warnings) or "Is this the compiler that wrote the log?"
            raise IrstepError(f"the full replay does not give the logged result. {hint}")
        if not same_but_for_names(self._input, results[0]):
            yield Effect(0, Sides(self._input, results[0]))
        open_ranges = [(0, total)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            while open_ranges := [(low, high) for low, high in open_ranges if results[low] != results[high]]:
                for low, high in open_ranges:
                    if high - low == 1:
                        yield Effect(high, Sides(results[low], results[high]))
                open_ranges = [(low, high) for low, high in open_ranges if high - low > 1]
                self._on_progress(1 - sum(high - low for low, high in open_ranges) / total)
                middles = [(low + high) // 2 for low, high in open_ranges]
                results = {end: results[end] for ends in open_ranges for end in ends}
                results.update(zip(middles, pool.map(self._result, middles), strict=True))
                open_ranges = [
                    half
                    for (low, high), middle in zip(open_ranges, middles, strict=True)
                    for half in ((low, middle), (middle, high))
                ]

    def _result(self, count: int) -> bytes:
        done = self._run(f"--mlir-debug-counter=apply-pattern-skip=0,apply-pattern-count={count}")
        if done.returncode:
            raise IrstepError(f"the pass fails when stopped after {count} attempts: {_first_line(done.stderr)}")
        text = done.stdout.rstrip(b"\n") + b"\n"
        return (find_unit(text, self._like, MLIR) or unit_at(text, 0, MLIR)).text

    def _run(self, *flags: str) -> subprocess.CompletedProcess[bytes]:
        command = [self._tool, "-", f"--pass-pipeline={self._reproducer.pipeline}", "--mlir-disable-threading", *flags]
        return subprocess.run(command, input=self._reproducer.text, capture_output=True, check=False)

    def _require(self, option: str) -> None:
        if option not in options_of(self._tool):
            raise IrstepError(f"{self._tool} has no {option}")


def _first_line(output: bytes) -> str:
    return output.decode(errors="replace").strip().partition("\n")[0][:300] or "it printed no message"
