"""Finds a log's failures, and the pass at fault for each as far as the log proves it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from irstep.analysis.command_line import passes_named
from irstep.analysis.instances import instances
from irstep.log.crash import Crash, command_in, read_crash
from irstep.log.diagnostics import Diagnostic, read_diagnostic
from irstep.log.spans import MarkKind
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step

_REPRODUCER_NOTE = re.compile(r"Pipeline failed while executing \[?`([^`]*)` on [^,`]*?\]?: reproducer")
_AFTERMATH = ("Failures have been detected while processing", "A signal was caught")
_MOST_DUMPS_SEARCHED = 20


class Failure(NamedTuple):
    shown_in: Step
    """The step whose part of the log holds the message."""
    line: int
    errors: tuple[Diagnostic, ...] = ()
    crash: Crash | None = None
    culprit: str | None = None
    step: Step | None = None
    """The culprit's step, if it has one."""
    basis: str = "nothing in the log names the pass; add --mlir-print-ir-before-all"

    @property
    def message(self) -> str:
        if self.crash:
            return self.crash.message
        return self.errors[0].head.message if self.errors else "the pass failed with no diagnostic"


def diagnostics_of(log: Log, step: Step, *kinds: MarkKind) -> Iterator[Diagnostic]:
    for gap in step.gaps:
        for mark in gap.marks:
            if mark.kind in kinds and (found := read_diagnostic(log.texts.at_mark(gap, mark), mark.line)):
                yield found


def find_failures(log: Log) -> list[Failure]:
    failures: list[Failure] = []
    silent: list[Step] = []
    for step in sorted((s for s in log.steps if _is_suspect(s)), key=lambda step: step.spans()[-1].start):
        if step.header and step.header.failed:
            silent.append(step)
        for error in diagnostics_of(log, step, "error"):
            _add_error(log, failures, silent, step, error)
        failures += _crashes(log, step)
    for step in silent:
        earlier = (each.step for each in failures if each.step and each.step.run == step.run)
        if not any(_encloses(step, each) for each in earlier):  # A pass fails when a pass that it runs does.
            failures.append(Failure(step, step.line or 0, (), None, step.name, step, "its header says Failed"))
    return sorted(failures, key=lambda failure: failure.line)


def _is_suspect(step: Step) -> bool:
    return bool((step.header and step.header.failed) or step.marks("error", "crash"))


def _encloses(outer: Step, inner: Step) -> bool:
    if outer.before_dump:
        return bool(inner.parent and (inner.parent.number == outer.number or _encloses(outer, inner.parent)))
    return outer.number > inner.number and outer.name != inner.name


def _add_error(log: Log, failures: list[Failure], silent: list[Step], step: Step, error: Diagnostic) -> None:
    last = failures[-1] if failures and failures[-1].shown_in.run == step.run else None
    named = next(filter(None, (_REPRODUCER_NOTE.search(note.message) for note in error.notes)), None)
    waiting = [each for each in silent if each.run == step.run]
    failure = Failure(step, error.head.line, (error,))
    if waiting:
        owner = _owner(log, waiting, error)
        silent.remove(owner)
        failures.append(failure._replace(culprit=owner.name, step=owner, basis="its header says Failed"))
    elif last and (error.head.message.startswith(_AFTERMATH) or (last.step and last.shown_in is step)):
        failures[-1] = last._replace(errors=(*last.errors, error))
    elif step.before_dump and not step.after_dump and not step.after:
        failures.append(failure._replace(culprit=step.name, step=step, basis="its Before dump is the last one"))
    elif step.before_dump and step.after_dump and error.head.line < step.after_dump.span.line:
        basis = "the error stands between its two dumps, though it was not marked Failed"
        failures.append(failure._replace(culprit=step.name, step=step, basis=basis))
    else:
        failures.append(_by_command(log, failure, ""))
    if named and not failures[-1].step:
        failures[-1] = failures[-1]._replace(culprit=named[1], basis="the reproducer's note names it")


def _owner(log: Log, waiting: list[Step], error: Diagnostic) -> Step:
    """Threads hold diagnostics back, so an error may come long after its Failed dump, and in another order."""
    if len(waiting) > 1 and error.op:
        for each in waiting[:_MOST_DUMPS_SEARCHED]:
            text = log.texts.shown(each.after, blobs=False) if each.after else b""
            if instances(text, error.op, error.op_text, error.head.place):
                return each
    return waiting[0]


def _crashes(log: Log, step: Step) -> Iterator[Failure]:
    read_to = 0
    for gap in step.gaps:
        for mark in gap.marks:
            if mark.kind == "crash" and mark.line > read_to:
                crash = read_crash(log.texts.at_mark(gap, mark), mark.line)
                read_to = crash.last_line
                yield _blame_crash(log, step, crash)


def _blame_crash(log: Log, step: Step, crash: Crash) -> Failure:
    """A pass that crashes prints no header, so the last After dump is never at fault."""
    failure = Failure(step, crash.line, crash=crash)
    if crash.running_pass:
        return failure._replace(culprit=crash.running_pass, basis="the stack dump names it")
    in_frames = crash.pass_in_frames
    if step.before_dump and not step.after_dump and step.name:
        agrees = (
            not in_frames or _letters(step.name) in _letters(in_frames) or _letters(in_frames) in _letters(step.name)
        )
        if agrees or len({each.name for each in log.steps if each.before_dump}) > 3:
            return failure._replace(culprit=step.name, step=step, basis="its Before dump has no After")
    if in_frames:
        return failure._replace(culprit=in_frames, basis="a stack frame names it")
    return _by_command(log, failure, crash.command)


def _by_command(log: Log, failure: Failure, command: str) -> Failure:
    steps = [each for each in log.steps[: failure.shown_in.number] if each.run == failure.shown_in.run]
    for gap in (gap for each in steps for gap in each.gaps if not command):
        for mark in gap.marks:
            if mark.kind == "command" and mark.line < failure.line:
                command = command_in(log.texts.at_mark(gap, mark)[:8192].decode(errors="replace"))
    passes = passes_named(command)
    dumped = [each.header.argument for each in steps if each.header and (each.line or 0) < failure.line]
    ran_a_pass = failure.crash or failure.shown_in.traced
    if len(passes) == 1 and not dumped and ran_a_pass:
        return failure._replace(culprit=passes[0], basis="it is the only pass in the program arguments")
    if dumped and "after-all" in command and passes[: len(dumped)] == dumped and len(passes) > len(dumped):
        return failure._replace(culprit=passes[len(dumped)], basis="it follows the last dump in the program arguments")
    return failure


def _letters(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.rpartition("::")[2].lower())
