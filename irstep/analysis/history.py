"""The life of one op: the step that made it and from what, each step that changed it, and what it became."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from irstep.analysis.lineage import Hop, Trail
from irstep.analysis.patterns import display_name, trace_of
from irstep.analysis.replacement import became, came_from
from irstep.analysis.sides import sides_of
from irstep.certainty import Certainty
from irstep.diff.diff import diff_ops
from irstep.diff.result import CHANGED, MOVED, MOVED_AND_CHANGED
from irstep.errors import IrstepError
from irstep.ir.aliases import without_locations
from irstep.ir.display import op_name_of, shorten_constants
from irstep.ir.outline import holds_symbols, op_bounds
from irstep.ir.units import Unit, cut, masked_lines, paths, unit_at
from irstep.pipeline.log import Log
from irstep.pipeline.program import Side
from irstep.pipeline.steps import Step

Kind = Literal["present", "created", "changed", "moved", "replaced", "erased", "last seen"]
_POSITION = re.compile(rb' loc\(.*?"([^"]*)":(\d+):(\d+)')
_CALLEE = re.compile(rb"call\b[^@]*@([\w$.-]+)")
_MOST_CALLEES = 30
_MOST_RELATED = 6


class Moment(NamedTuple):
    step: Step
    kind: Kind
    op: str
    text: str
    line: int | None
    """From 1, in the step's IR after; for an op that ends here, before."""
    related: tuple[str, ...] = ()
    """What it was made from, or what it became."""
    certainty: Certainty = Certainty.PROVEN_BY_LOG
    """Of the link to the related ops."""
    pattern: str | None = None
    position: str | None = None

    @property
    def inferred(self) -> bool:
        return not self.certainty.is_proven


def history(log: Log, step: Step, line: int, before: bool = False) -> list[Moment]:
    """`line` counts from 1 in the step's IR after, or before."""
    unit, at = locate(log, step, line, before)
    past = list(follow(Trail(log, step, backward=True, inclusive=not before), unit, at))
    return past[::-1] + list(follow(Trail(log, step, backward=False, inclusive=before), unit, at))


def locate(log: Log, step: Step, line: int, before: bool) -> tuple[Unit, int]:
    """The function around a line, and the first line of the op in it."""
    version = step.before if before else step.after
    if not version:
        raise IrstepError(f"the log does not show the IR {'before' if before else 'after'} step {step.number}")
    text = log.texts.shown(version, blobs=False)
    start, end = op_bounds(text)
    if not text.count(b"\n", 0, start) < line <= text.count(b"\n", 0, end):
        raise IrstepError(f"line {line} of step {step.number} is not in an op")
    unit = unit_at(text, line - 1, step.language)
    lines, at = unit.text.split(b"\n"), line - 1 - unit.first_line
    if lines[at].lstrip().startswith((b"}", b"^")):
        margin = _indent(lines[at])
        at = next((i for i in range(at, -1, -1) if _indent(lines[i]) <= margin and op_name_of(lines[i])), at)
    return unit, at


def follow(trail: Trail, unit: Unit, line: int, through_replacements: bool = True) -> Iterator[Moment]:
    """The moments of an op in the trail's direction, going on with the op it replaced or that replaced it."""
    hops, last = trail.hops(unit), None
    while hop := next(hops, None):
        last, offset = hop.step, hop.near_offset
        moment = _moment(hop.step, "changed", hop.near, line, offset)
        partner = _partner(hop, line, trail.backward)
        if partner < 0 and (elsewhere := _in_another_function(trail, hop, line) or _in_a_callee(trail, hop, line)):
            unit, line = elsewhere
            hops = trail.hops(unit, after=hop.step)
            yield moment._replace(kind="moved")
        elif not hop.far or not hop.diff or not hop.comparison:
            known = hop.step.before if trail.backward else hop.step.after
            ends: tuple[Kind, Kind] = ("present", "created") if trail.backward else ("last seen", "erased")
            yield moment._replace(kind=ends[bool(known)])
            return
        elif partner >= 0:
            kind = (hop.diff.after_kinds if trail.backward else hop.diff.before_kinds)[line]
            if not trail.backward:
                moment = _moment(hop.step, "changed", hop.far, partner, hop.far.first_line)
            if kind in (CHANGED, MOVED, MOVED_AND_CHANGED):
                yield moment._replace(kind="changed" if kind == CHANGED else "moved")
            unit, line = hop.far, partner
        else:
            found = came_from(hop.comparison, line) if trail.backward else became(hop.comparison, line)
            related = [_moment(hop.step, "changed", hop.far, each, None) for each in found.lines[:_MOST_RELATED]]
            yield moment._replace(
                kind="created" if trail.backward else "replaced" if related else "erased",
                related=tuple(each.text for each in related),
                certainty=found.certainty if related else Certainty.PROVEN_BY_LOG,
                pattern=_pattern(trail, hop.step, moment.op, related[0].op if len(related) == 1 else None),
            )
            if not (through_replacements and related):
                return
            unit, line = hop.far, found.lines[0]
    if trail.backward and (first := trail.steps[-1] if trail.steps else last):
        yield _moment(first, "present", unit, line, None)


def births(log: Log, step: Step, side: Side, lines: Sequence[int]) -> list[Moment | None]:
    """The oldest moment of the op on each line, from 0, of that side. It is not followed to what it replaced."""
    version = step.before if side is Side.BEFORE else step.after
    text = log.texts.shown(version, blobs=False) if version else b""
    trail = Trail(log, step, backward=True, inclusive=side is Side.AFTER, remember=len(lines) > 1)
    found = []
    for line in lines:
        unit = unit_at(text, line, step.language)
        moments = list(follow(trail, unit, line - unit.first_line, through_replacements=False))
        found.append(moments[-1] if moments else None)
    return found


def creators(log: Log, step: Step, near_line: int) -> Iterator[dict[int, int]]:
    """For the lines of a step's IR after, from 0, the step that made each; the function at `near_line` first."""
    text = log.texts.shown(step.after, blobs=False) if step.after else b""
    everything = list(paths(text, step.language)) if text else []
    units = [cut(text, path, step.language) for path in everything if not holds_symbols(path[-1].op)]
    trail = Trail(log, step, backward=True, inclusive=True)
    for unit in sorted(units, key=lambda unit: (unit.first_line > near_line, abs(near_line - unit.first_line))):
        alive = {line: unit.first_line + line for line in range(unit.text.count(b"\n"))}
        for hop in trail.hops(unit):
            if hop.step.before:
                yield {shown: hop.step.number for line, shown in alive.items() if _partner(hop, line, True) < 0}
            alive = {partner: shown for line, shown in alive.items() if (partner := _partner(hop, line, True)) >= 0}


def _partner(hop: Hop, line: int, backward: bool) -> int:
    return (hop.diff.after_partners if backward else hop.diff.before_partners)[line] if hop.diff else -1


def _in_another_function(trail: Trail, hop: Hop, line: int) -> tuple[Unit, int] | None:
    """Outlining, inlining and renaming take an op out of its function."""
    step = hop.step
    if hop.near_offset is None or not holds_symbols(step.op[0]) or holds_symbols(hop.near.op):
        return None
    sides = sides_of(trail.log, step, blobs=False)
    if not (diff := sides.diff()):
        return None
    partner = (diff.after_partners if trail.backward else diff.before_partners)[hop.near_offset + line]
    if partner < 0:
        return None
    unit = unit_at((sides.before if trail.backward else sides.after) or b"", partner, step.language)
    return unit, partner - unit.first_line


def _in_a_callee(trail: Trail, hop: Hop, line: int) -> tuple[Unit, int] | None:
    """An op that appears where a call went may have been inlined, even if no dump of this step shows the callee."""
    if not (trail.backward and hop.far and hop.diff):
        return None
    gone = (
        text for text, partner in zip(hop.far.text.split(b"\n"), hop.diff.before_partners, strict=False) if partner < 0
    )
    for symbol in list(dict.fromkeys(name for text in gone for name in _CALLEE.findall(text)))[:_MOST_CALLEES]:
        if callee := trail.last_sight(symbol.decode(errors="replace"), hop.step):
            diff = diff_ops(callee.text, hop.near.text, hop.step.language, spliced=True)
            if (partner := diff.after_partners[line]) >= 0:
                return callee, partner
            # A callee that was inlined twice pairs with only one of its copies.
            wanted = masked_lines(hop.near.text.split(b"\n")[line])
            alike = [at for at, text in enumerate(callee.text.split(b"\n")) if masked_lines(text) == wanted]
            if alike:
                return callee, alike[0]
    return None


def _moment(step: Step, kind: Kind, unit: Unit, line: int, offset: int | None) -> Moment:
    lines = unit.text.split(b"\n")
    text = last = lines[line]
    if text.endswith(b"{"):  # An op with regions has its location on its last line.
        closer = b" " * _indent(text) + b"}"
        last = next((each for each in lines[line:] if each.startswith(closer) and not each.endswith(b"{")), text)
    found = _POSITION.search(last)
    return Moment(
        step,
        kind,
        op_name_of(text),
        shorten_constants(without_locations(text)).strip().decode(errors="replace"),
        None if offset is None else offset + line + 1,
        position=b":".join(found.groups()).decode(errors="replace") if found else None,
    )


def _pattern(trail: Trail, step: Step, op: str, other: str | None) -> str | None:
    """Named only if a single pattern in the step's trace did that to an op of this name."""
    actions = ("Insert",) if trail.backward else ("Replace", "Erase")
    found = {
        (node.name, node.op)
        for root in trace_of(trail.log, step)
        for node, undone in root.walk()
        if node.kind == "pattern" and node.outcome == "applied" and not undone
        if any(event.action in actions and event.op == op for event in node.events)
    }
    if len(found) > 1:
        found = {each for each in found if each[1] == (other if trail.backward else op)}
    return display_name(*found.pop()) if len(found) == 1 else None


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())
