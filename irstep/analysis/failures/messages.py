"""Reads the diagnostics, crash reports and program arguments at a step's marks."""

from collections.abc import Iterator

from irstep.log.crash import Crash, command_in, read_crash
from irstep.log.diagnostics import Diagnostic, read_diagnostic
from irstep.log.spans import Gap, MarkKind
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step


def diagnostics_of(log: Log, step: Step, *kinds: MarkKind) -> Iterator[Diagnostic]:
    for gap in step.gaps:
        for index, mark in enumerate(gap.marks):
            if mark.kind not in kinds:
                continue
            text = log.texts.at_mark(_up_to_next_mark(gap, index), mark)
            if found := read_diagnostic(text, mark.line):
                yield found


def crashes_of(log: Log, step: Step) -> Iterator[Crash]:
    """A report has several marked lines, and is given once."""
    read_to = 0
    for gap in step.gaps:
        for mark in gap.marks:
            if mark.kind == "crash" and mark.line > read_to:
                crash = read_crash(log.texts.at_mark(gap, mark), mark.line)
                read_to = crash.last_line
                yield crash


def commands_of(log: Log, step: Step) -> Iterator[str]:
    """Under `--debug`, a tool starts by printing its arguments."""
    for gap in step.gaps:
        for mark in gap.marks:
            if mark.kind == "command":
                first_line = log.texts.at_mark(gap, mark).partition(b"\n")[0]
                yield command_in(first_line.decode(errors="replace"))


def _up_to_next_mark(gap: Gap, index: int) -> Gap:
    """So that a thousand errors in a row do not each read all that follows them."""
    if index + 1 == len(gap.marks):
        return gap
    shorter = Gap(gap.span._replace(end=gap.marks[index + 1].offset))
    shorter.traced = gap.traced
    return shorter
