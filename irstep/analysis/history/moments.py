"""One moment in an op's life, and how it is read from the IR."""

from typing import Literal, NamedTuple

from irstep.analysis.history.excerpts import Excerpt
from irstep.analysis.patterns import display_name, trace_of
from irstep.certainty import Certainty
from irstep.diff.marks import Marks, changed_tokens
from irstep.ir.locations import SourceMap
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step

MomentKind = Literal["present", "created", "changed", "moved", "replaced", "erased", "last seen"]


class OpEdit(NamedTuple):
    """An op on the two sides of a step, without its regions, and the tokens that differ."""

    before: str
    after: str
    before_marks: Marks
    after_marks: Marks

    @property
    def has_only_other_operands(self) -> bool:
        tokens = [self.before[start:end] for start, end in self.before_marks]
        tokens += [self.after[start:end] for start, end in self.after_marks]
        return len(self.before_marks) == len(self.after_marks) and all(token.startswith("%") for token in tokens)


class Moment(NamedTuple):
    """What one step did to the op."""

    step: Step
    kind: MomentKind
    op: str
    text: str
    line: int | None
    """From 1, in the step's IR after; for an op that ends here, before."""
    position: str | None
    related: tuple[str, ...] = ()
    """The op that it was made from, or all that it became, the most telling first."""
    is_one_of: bool = False
    """It is not known which of `related` it came from or became."""
    certainty: Certainty = Certainty.PROVEN_BY_LOG
    """That of the weakest link between the op that was asked about and this moment."""
    pattern: str | None = None
    edit: OpEdit | None = None
    doubt: str | None = None
    """Why this may be the work of another pass."""


def moment_of(step: Step, kind: MomentKind, function: Excerpt, op: int) -> Moment:
    frames = SourceMap(function.lines).frames_of(op)
    line = None if function.first_line is None else function.first_line + function.line_in_whole(op) + 1
    position = str(frames[0].position) if frames else None
    return Moment(step, kind, function.ir.op_name(op), function.op_text(op), line, position)


def edit_of(before: Excerpt, op_before: int, after: Excerpt, op_after: int, rewired: frozenset[int]) -> OpEdit | None:
    """None if only its location differs."""
    texts = _without_regions(before, op_before), _without_regions(after, op_after)
    marks = changed_tokens(*texts, rewired, ({}, {}), exact=False)
    return OpEdit(*texts, *marks) if any(marks) else None


def _without_regions(function: Excerpt, op: int) -> str:
    last = function.ir.parsed.last_line(op)
    first_text = function.op_text(op)
    return first_text if last == op else f"{first_text}...{function.op_text(last)}"


def pattern_behind(log: Log, moment: Moment, root: str | None) -> str | None:
    """Named only if one pattern in the step's trace did that to an op of this name, or one that matched a `root`."""
    actions = ("Insert",) if moment.kind == "created" else ("Replace", "Erase")
    found = {
        (node.name, node.op)
        for tree in trace_of(log, moment.step)
        for node, undone in tree.walk()
        if node.kind == "pattern" and node.outcome == "applied" and not undone
        if any(event.action in actions and event.op == moment.op for event in node.events)
    }
    if len(found) > 1:
        found = {(name, op) for name, op in found if op == root}
    return display_name(*found.pop()) if len(found) == 1 else None
