"""Where the op that a failure is about came from."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from irstep.analysis.failures import Failure
from irstep.analysis.history import Moment, follow
from irstep.analysis.instances import instances, types_in
from irstep.analysis.lineage import Trail
from irstep.analysis.rewrites import op_text
from irstep.ir.display import op_name_of
from irstep.ir.units import unit_at
from irstep.log.trace import Event, Node
from irstep.pipeline.log import Log
from irstep.pipeline.steps import MAY_HOLD_OTHERS_WORK, Step

_RESULT = re.compile(rb"\s*(%[\w$.-]+)")
_MOST_INSTANCES = 40


class Origin(NamedTuple):
    """Where an op came from. With `step` None, `remark` says why that is not known."""

    op: str
    text: str = ""
    step: Step | None = None
    moment: Moment | None = None
    found_at: tuple[Step, bool, int] | None = None
    """The op in a dump: the step, whether before it, and the line."""
    remark: str = ""
    inserted_by: tuple[tuple[Node, Event], ...] = ()
    """The rewrites in the failing pass's trace that made such an op."""


def origin_of(log: Log, failure: Failure, roots: list[Node], op: str, text: str, place: str) -> Origin:
    inserts = [
        (node, event)
        for root in roots
        for node, undone in root.walk()
        for event in node.events
        if event.action == "Insert" and event.op == op and node.outcome == "applied" and not undone
    ]
    origin = Origin(op, text, inserted_by=tuple(_with_types(log, failure, inserts[-_MOST_INSTANCES:], text)))
    step = failure.step or _last_with_ir(log, failure)
    version = step and (step.after or step.before)
    if not step or not version:
        return origin._replace(remark="The log has no dump to find it in. Add --mlir-print-ir-after-all.")
    before = not step.after
    lines = instances(log.texts.shown(version, blobs=False), op, text, place)
    if lines:
        return _traced_back(log, origin, step, before, lines)
    if failure.step and step.before and not instances(log.texts.shown(step.before, blobs=False), op, "", ""):
        return origin._replace(step=step, remark="No such op went into the failing pass, so that pass made it.")
    return origin._replace(remark="It is not in the last dump.")


def _with_types(log: Log, failure: Failure, inserts: list[tuple[Node, Event]], op: str) -> Iterator[tuple[Node, Event]]:
    """A conversion echoes each op that it inserts, so those of other types can be ruled out."""
    for node, event in inserts:
        block = next((child for child in node.children if child.address == event.address), None)
        echo = op_text(log, failure.step or failure.shown_in, block.line) if block else ""
        if not echo or types_in(op.encode()) <= types_in(echo.encode()):
            yield node, event


def _printed_as_input(log: Log, first: Step, op: str) -> int | None:
    """Some drivers print the module, with no header, before they run any pass."""
    is_op = re.compile(rb'^ *(?:%%[^=\n]*= )?"?%s(?![\w.])' % re.escape(op.encode()), re.M)
    for gap in (gap for gap in first.gaps if not gap.traced and gap.span.line < (first.line or 0)):
        for line, text in log.texts.unwrapped(gap.span):
            if found := is_op.search(text):
                return line + text.count(b"\n", 0, found.start())
    return None


def _last_with_ir(log: Log, failure: Failure) -> Step | None:
    earlier = reversed(log.steps[: failure.shown_in.number])
    return next(
        (s for s in earlier if s.after and (s.line or 0) < failure.line and s.run == failure.shown_in.run), None
    )


def _traced_back(log: Log, origin: Origin, step: Step, before: bool, lines: list[int]) -> Origin:
    version = step.before if before else step.after
    text = log.texts.shown(version, blobs=False) if version else b""
    trail = Trail(log, step, backward=True, inclusive=not before, remember=len(lines) > 1)
    births = []
    for line in lines[:: max(1, len(lines) // _MOST_INSTANCES)]:
        unit = unit_at(text, line, step.language)
        moments = list(follow(trail, unit, line - unit.first_line, through_replacements=False))
        births.append(moments[-1] if moments else None)
    origin = origin._replace(found_at=(step, before, lines[0] + 1))
    makers = Counter(birth.step.number if birth and birth.kind == "created" else 0 for birth in births)
    first = births[0]
    if len(makers) > 1:
        named = ", ".join(f"step {number}" if number else "the input" for number in sorted(makers))
        advice = "Add --mlir-print-debuginfo to tell them apart."
        return origin._replace(remark=f"{len(lines)} ops fit the message, and they come from {named}. {advice}")
    alike = f"{len(lines)} ops fit the message, all of this origin." if len(lines) > 1 else ""
    if first and first.kind == "created":
        doubts = [caveat.value for caveat in first.step.caveats if caveat in MAY_HOLD_OTHERS_WORK]
        return origin._replace(step=first.step, moment=first, remark=" ".join([alike, *doubts]).strip())
    if first and not first.step.before:
        if printed := _printed_as_input(log, first.step, origin.op):
            return origin._replace(
                moment=first, remark=f"It was there from the start: see the IR at log line {printed}."
            )
        advice = "Add --mlir-print-ir-before-all to tell which."
        return origin._replace(
            moment=first, remark=f"It is in the first dump: from the input, or made by {first.step.label}. {advice}"
        )
    return origin._replace(moment=first, remark="It was there from the start.")


def user_in_dump(log: Log, found_at: tuple[Step, bool, int]) -> Origin | None:
    step, before, line = found_at
    version = step.before if before else step.after
    lines = log.texts.shown(version, blobs=False).split(b"\n") if version else []
    if not (result := _RESULT.match(lines[line - 1])):
        return None
    use = re.compile(re.escape(result[1]) + rb"(?![\w$.-])")
    for number in range(line, len(lines)):
        if use.search(lines[number]):
            if (own := _RESULT.match(lines[number])) and own[1] == result[1]:
                break
            user = Origin(op_name_of(lines[number]), lines[number].strip().decode(errors="replace"))
            return _traced_back(log, user, step, before, [number])
    return None
