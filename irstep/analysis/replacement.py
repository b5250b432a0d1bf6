"""Which removed op an added op stands for, or the other way round. Only a location proves it; the rest is inferred."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from irstep.diff.prepare import comparable
from irstep.diff.result import Diff
from irstep.ir.aliases import without_locations
from irstep.ir.reader import Program
from irstep.ir.shapes import Shapes
from irstep.syntax.language import Language

_MOST_VISITED = 400


class Counterparts(NamedTuple):
    lines: list[int]
    """The likeliest first."""
    inferred: bool
    sure_of_first: bool


class _Text:
    def __init__(self, text: bytes, partners: Sequence[int], language: Language) -> None:
        text = comparable(text, language)
        self.lines = text.split(b"\n")
        self.program = Program(without_locations(text), Shapes())
        self.partners = partners

    def is_alone(self, line: int) -> bool:
        return self.partners[line] < 0 and self.program.shapes[line].is_op

    def place(self, op: int) -> bytes:
        place = self.lines[self.program.last_line(op)].partition(b" loc(")[2]
        return b"" if place == b"unknown)" else place

    def outermost_alone(self, op: int) -> int:
        parents, shapes = self.program.parents, self.program.shapes
        while parents[op] >= 0 and self.partners[parents[op]] < 0 and not shapes[parents[op]].symbol:
            op = parents[op]
        return op

    def dimensions(self, op: int) -> tuple[bytes, ...] | None:
        return self.program.shapes[self.program.last_line(op)].dimensions

    def operand(self, user: int, index: int) -> int | None:
        value = self.program.operands[user][index : index + 1]
        return self.program.owner(value[0]) if value and value[0] >= 0 else None

    def first_paired_use(self, op: int) -> tuple[int, int] | None:
        """The nearest surviving op that the value flows into, and as which operand."""
        users = defaultdict(list)
        for line in range(op + 1, min(self.program.size, op + 10 * _MOST_VISITED)):
            for index in range(len(self.program.operands[line])):
                users[self.operand(line, index)].append((line, index))
        pending = [op]
        for current in pending:
            for user, index in users.pop(current, ()):
                if self.partners[user] >= 0:
                    return user, index
                pending.append(self.outermost_alone(user))
            if len(pending) > _MOST_VISITED:
                break
        return None


def counterparts(
    before: bytes, after: bytes, diff: Diff, line: int, of_added: bool, language: Language
) -> Counterparts:
    sides = _Text(before, diff.before_partners, language), _Text(after, diff.after_partners, language)
    here, there = reversed(sides) if of_added else sides
    if place := here.place(line):
        same_place = [op for op in there.program.ops if there.is_alone(op) and there.place(op) == place]
        if outer := sorted({there.outermost_alone(op) for op in same_place} & set(same_place) or same_place):
            # Fused ops share a location too, so among several the last, which gives the result, comes first.
            return Counterparts(outer[::-1], inferred=False, sure_of_first=len(outer) == 1 or not of_added)
    op = here.outermost_alone(line)
    stretch = next(each for each in diff.stretches() if op in (each.after if of_added else each.before))
    stretch = next(each for each in diff.replacements(stretch) if op in (each.after if of_added else each.before))
    own, nearby = (stretch.after, stretch.before) if of_added else (stretch.before, stretch.after)
    candidates = [each for each in nearby if there.is_alone(each) and there.outermost_alone(each) == each]
    use = here.first_paired_use(op)
    feeder = there.operand(here.partners[use[0]], use[1]) if use else None
    if not candidates and feeder is not None and there.is_alone(feeder) and here.program.operands[op]:
        candidates = [feeder]
    position = (op - own.start + 0.5) / len(own)

    def evidence(other: int) -> tuple[bool, bool, bool]:
        computes = bool(there.program.operands[other]) == bool(here.program.operands[op])
        return computes, there.dimensions(other) == here.dimensions(op), other == feeder and len(candidates) < 3

    def distance(other: int) -> float:
        return abs((other - nearby.start + 0.5) / max(1, len(nearby)) - position)

    ranked = sorted(sorted(candidates, key=distance), key=evidence, reverse=True)
    clear = len(ranked) == 1 or (len(ranked) > 1 and evidence(ranked[0]) > evidence(ranked[1]))
    return Counterparts(ranked, inferred=True, sure_of_first=clear)
