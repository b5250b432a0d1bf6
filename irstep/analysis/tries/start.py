"""The IR that a branch starts from."""

from pathlib import Path
from typing import NamedTuple

from irstep.errors import IrstepError
from irstep.ir.outline import MODULE
from irstep.pipeline.log import Log
from irstep.pipeline.program import Program, Programs
from irstep.pipeline.side import Side
from irstep.pipeline.steps import Step
from irstep.pipeline.versions import Version
from irstep.rerun.nesting import TOP
from irstep.rerun.standalone import standalone


class Start(NamedTuple):
    """A file for the compiler, and where it stands in the log."""

    after: int
    """The last step that the branch shares with the log, or 0."""
    is_input: bool
    """It is the input of the compile that follows that step, and not its result."""
    text: bytes
    nesting: tuple[str, ...] = TOP
    """The ops from the top module down to the step's."""
    notes: tuple[str, ...] = ()
    """Why it may differ from what the compiler had."""
    file: str | None = None
    """The user's file, if `text` is all of one."""


def start_after(log: Log, number: int, *, whole: bool = False) -> Start:
    """Step 0 is the input. Unless `whole`, a step in an inner module, such as a dispatch, leaves the others out."""
    if log.source.ir_file and (not number or log.step(number).is_file):
        return Start(number, not number, Path(log.source.ir_file).read_bytes(), file=log.source.ir_file)
    if number:
        return _start(log, log.step(number), Side.AFTER, whole)
    if log.given_input:
        return Start(0, True, log.texts.shown(Version.of(log.given_input)))
    if not log.steps:
        raise IrstepError(log.nothing_found())
    return start_of_compile(log, log.steps[0])


def start_of_compile(log: Log, step: Step) -> Start:
    first = next((each for each in log.steps if each.run == step.run and each.header), step)
    return _start(log, first, Side.BEFORE, whole=True)._replace(after=first.number - 1, is_input=True, nesting=TOP)


def program_at(log: Log, step: Step, side: Side) -> Program:
    if side is Side.AFTER and log.status(step) == "failed":
        raise IrstepError(f"step {step.number} failed, so it has no result; start from an earlier step")
    if program := Programs(log).at(step, side):
        return program
    where = f"{side.name.lower()} step {step.number}"
    raise IrstepError(f"the log does not show MLIR {where}; irstep run records both sides of every step")


def _start(log: Log, step: Step, side: Side, whole: bool) -> Start:
    program = program_at(log, step, side)
    path = program.path
    modules = [depth for depth, level in enumerate(path) if level.op == MODULE]
    around = program.around(0 if whole else max(modules, default=0))
    text, notes = standalone(around, around.needed() if len(around.path) > 1 else around.whole())
    return Start(step.number, False, text, (*TOP, *(level.full_op for level in path[1:])), tuple(notes))
