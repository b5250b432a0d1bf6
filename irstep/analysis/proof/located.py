"""Reruns a step on an input with no locations, so that the parser gives each op its own line and column.

A rewrite hands the location of the op that it replaces on to the ops that it makes. So each op of the result names the
op that it came from, and so does each attempt in the action log.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from irstep.analysis.proof.stops import COUNTER, Stops
from irstep.analysis.proof.watch import ACTION_LOG, Watch, how_to_watch
from irstep.analysis.reproducers.for_step import reproduce
from irstep.analysis.sides import sides_of
from irstep.certainty import Certainty
from irstep.diff.changes.places import Locations
from irstep.diff.diff import Comparison
from irstep.diff.sequences import align
from irstep.errors import IrstepError
from irstep.ir.aliases import without_locations
from irstep.ir.compare import has_locations
from irstep.ir.locations import own_location
from irstep.ir.reader import ParsedIr
from irstep.ir.units import cut, find_op
from irstep.launch.log_flags import LOCATIONS, NO_BLOBS
from irstep.log.actions import Attempt
from irstep.pipeline.log import Log
from irstep.pipeline.side import Side
from irstep.pipeline.steps import Step
from irstep.rerun.process import Result
from irstep.rerun.standalone import bare_of_locations
from irstep.rerun.step_rerun import StepRerun, logged_op, same_op
from irstep.rerun.tool import INPUT, Tool
from irstep.syntax.language import MLIR
from irstep.syntax.tokens import RESULTS, op_name

_Lines = list[tuple[int, bytes]]
"""An op's lines, each with its number in the text around it."""
_BEFORE_THE_NAME = re.compile(rb" *" + RESULTS)
_WITH_LOCATIONS = (LOCATIONS, NO_BLOBS)


class NamePosition(NamedTuple):
    """Where an op's name stands in the file that the compiler reads. Both count from 1."""

    line: int
    column: int

    @property
    def location(self) -> str:
        return f' loc("{INPUT}":{self.line}:{self.column})'


class Located(NamedTuple):
    """What the rerun showed. Ops are known by their line in the step's own two texts."""

    positions: dict[int, NamePosition]
    """For each line before, where its op stands in the compiler's input."""
    places_after: dict[int, bytes]
    """The location on each line after."""
    attempts: list[Attempt]
    watched: set[int]
    """The ops before whose attempts were logged."""
    notes: list[str]
    stops: Stops | None
    """None if only a sample of the attempts was logged, so that their numbers are not known."""

    def locations(self, before: ParsedIr, after: ParsedIr, first_lines: tuple[int, int] = (0, 0)) -> Locations:
        """For the two sides, or for parts of them that start on those lines."""
        first_before, first_after = first_lines
        locations_before = [b""] * before.size
        for op in before.ops:
            if position := self.positions.get(first_before + op):
                locations_before[before.last_line(op)] = position.location.encode()
        locations_after = [self.places_after.get(first_after + line, b"") for line in range(after.size)]
        return Locations(locations_before, locations_after, Certainty.PROVEN_BY_RERUN)


def rerun_with_locations(log: Log, step: Step, tool: Tool, watched: Comparison | None = None) -> Located:
    """Raises an error unless the rerun gives the logged result. Attempts are logged only for a `watched` diff."""
    reproducer = reproduce(log, step)
    rerun = StepRerun(step, reproducer._replace(text=bare_of_locations(reproducer.text)), tool)
    if has_locations(rerun.reproducer.text):
        raise IrstepError("an attribute refers to a location, so the input cannot be given new ones")
    sides = sides_of(log, step, blobs=False)
    given = logged_op(log, step, Side.BEFORE)
    logged = logged_op(log, step, Side.AFTER)
    if not (given and logged and sides.before and sides.after):
        raise IrstepError("the log lacks a side of this step")
    positions = dict(_positions(_op_in(sides.before, step, given), _op_in(rerun.reproducer.text, step, given), rerun))
    lines = {op: position.line for op, position in positions.items()}
    watch = how_to_watch(watched, lines, tool) if watched else Watch(set(), [], [])
    tool.on_activity(f"rerunning step {step.number}")
    result = rerun.run_with_output([*_WITH_LOCATIONS, *watch.flags], files=[ACTION_LOG])
    op_after = _checked_op(result, logged, rerun)
    lines_after = _same_lines(_op_in(sides.after, step, logged), _numbered(op_after))
    places_after = {line: b" loc(%s)" % place for line, _, text in lines_after if (place := own_location(text))}
    execution = rerun.execution_in(result.files.get(ACTION_LOG, b""))
    is_whole = len(watch.ops) == len(positions)
    stops = Stops(rerun, execution) if execution and is_whole and tool.has(COUNTER) else None
    return Located(positions, places_after, execution.all_attempts if execution else [], watch.ops, watch.notes, stops)


def _checked_op(result: Result, logged: bytes, rerun: StepRerun) -> bytes:
    """The step's op in the compiler's output, with its locations."""
    if not result.succeeded:
        raise IrstepError(f"{rerun.tool.name} failed: {result.error}")
    output = result.stdout.partition(b"\n{-#")[0]
    bare = without_locations(output)
    span = find_op(bare, rerun.step.op, logged, MLIR)
    if not span or not same_op(logged, cut(bare, span, MLIR)):
        raise IrstepError(f"it does not give the logged result. {rerun.why_it_may_differ}")
    first_line = bare.count(b"\n", 0, span.start)
    line_count = len(bare[span.start : span.end].splitlines())
    return b"\n".join(output.split(b"\n")[first_line : first_line + line_count])


def _op_in(text: bytes, step: Step, like: bytes) -> _Lines:
    """The text may have aliases above the step's op, or the whole module around it."""
    span = find_op(text, step.op, like, MLIR)
    if not span:
        raise IrstepError(f"{step.target} cannot be told from the IR around it")
    return _numbered(cut(text, span, MLIR), text.count(b"\n", 0, span.start))


def _numbered(op: bytes, first_line: int = 0) -> _Lines:
    return list(enumerate(op.splitlines(), first_line))


def _same_lines(logged: _Lines, printed: _Lines) -> Iterator[tuple[int, int, bytes]]:
    """For two prints of one op: a line's number in the step's text, and its number and text in `printed`."""
    if len(logged) == len(printed):
        pairs: Iterator[tuple[int, int]] = enumerate(range(len(printed)))
    else:  # An attribute may take several lines where it is written out, and none where it has an alias.
        pairs = align([op_name(text) for _, text in logged], [op_name(text) for _, text in printed])
    return ((logged[index][0], *printed[twin]) for index, twin in pairs)


def _positions(logged: _Lines, given: _Lines, rerun: StepRerun) -> Iterator[tuple[int, NamePosition]]:
    file_lines = rerun.reproducer.text.split(b"\n")
    for line, number, _ in _same_lines(logged, given):
        before_the_name = _BEFORE_THE_NAME.match(file_lines[number])
        assert before_the_name  # It may be empty.
        yield line, NamePosition(number + 1, before_the_name.end() + 1)
