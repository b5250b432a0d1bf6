"""One side of a diff: which of its ops are gone or new, what they are part of, and which gap they stand in.

A gap is what lies between two lines that stayed in place. A removed op and its replacement stand in the same gap.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, compress, filterfalse

from irstep.diff.changes.dataflow import LABEL_NAMES, Dataflow
from irstep.diff.changes.likeness import is_container
from irstep.diff.pairs import Groups, grouped
from irstep.diff.result import ADDED, CHANGED, MOVED, MOVED_AND_CHANGED, REMOVED, SAME, SPELLING
from irstep.diff.side import MatchSide

_IN_PLACE = bytes(kind in (SAME, CHANGED) for kind in range(256))
_DIFFERS = bytes(kind not in (SAME, SPELLING) for kind in range(256))


class DiffSide(Dataflow):
    """A text's dataflow, with what the diff says of each line."""

    def __init__(
        self, side: MatchSide, kinds: bytes, partners: Sequence[int], before: "DiffSide | None" = None
    ) -> None:
        """The side after is given the side before, so that the two have the same gaps."""
        super().__init__(side)
        self.kinds = kinds
        self.is_generic = side.is_generic
        self.partners = partners
        self.value_partners = side.partners
        self.unpaired = [op for op in self.program.ops if kinds[op] in (ADDED, REMOVED)]
        self._rewritten_symbols: dict[int, int] = {}
        """For a function or the like that another op defines now, its line before."""
        self._before = before

    def open_definition(self, op: int, line_before: int) -> None:
        """The ops inside a function stand by themselves, and so do those of any new module around it."""
        self._rewritten_symbols[op] = line_before
        outer: int | None = op
        while outer is not None:
            self.open_ops.add(outer)
            outer = self.outer_op(outer)

    def is_unpaired(self, line: int) -> bool:
        return 0 <= line < self.program.size and self.kinds[line] in (ADDED, REMOVED)

    def is_moved(self, line: int) -> bool:
        return line >= 0 and self.kinds[line] in (MOVED, MOVED_AND_CHANGED)

    def differing_lines(self) -> list[int]:
        return list(compress(range(len(self.kinds)), self.kinds.translate(_DIFFERS)))

    def differing_survivors(self) -> set[int]:
        """The paired ops with a line that differs."""
        program = self.program
        lines = set(self.differing_lines()).difference(self.unpaired)
        return {op for op in map(program.op_of, lines) if self.partners[op] >= 0}

    def outer_op(self, op: int) -> int | None:
        """The unpaired op that this one is a part of."""
        parent = self.program.parents[op]
        return parent if self.is_unpaired(parent) and parent not in self.open_ops else None

    def outermost(self, op: int) -> int:
        """The outermost op that this one is a part of: see `outer_op`."""
        while (outer := self.outer_op(op)) is not None:
            op = outer
        return op

    def outermost_unpaired(self) -> list[int]:
        found = []
        end = -1
        for op in self.unpaired:
            if op > end:
                found.append(op)
                end = op if op in self.open_ops else self.program.last_line(op)
        return found

    def is_end_of_dissolved(self, op: int) -> bool:
        parent = self.program.parents[op]
        return parent in self.open_ops and not self.is_function(parent) and self.ends_a_region(op)

    def unpaired_within(self, op: int) -> list[int]:
        """The unpaired ops in its regions, without those inside them."""
        found = []
        line = op + 1
        while line < self.program.last_line(op):
            if self.is_unpaired(line) and self.program.op_of(line) == line:
                found.append(line)
                line = self.program.last_line(line)
            line += 1
        return found

    def survivors_inside(self, op: int) -> list[int]:
        """The paired ops in its regions that do some work, without those inside them."""
        paired = (line for line in range(op + 1, self.program.last_line(op)) if self.partners[line] >= 0)
        found: list[int] = []
        for inner in self.working(paired):
            is_outermost = not found or inner > self.program.last_line(found[-1])
            if is_outermost and not self.ends_a_region(inner):
                found.append(inner)
        return found

    @cached_property
    def gaps(self) -> list[int]:
        """For each line, how many borders there are up to it. Ops with the same number stand in the same gap."""
        borders = bytearray(self.program.size)
        for line in self._borders:
            borders[line] = True
        return list(accumulate(borders))

    @cached_property
    def _borders(self) -> list[int]:
        """The lines that stayed in place, and are surely paired rightly."""
        if self._before:
            return list(map(self._before.partners.__getitem__, self._before._borders))
        stayed = bytearray(self.kinds.translate(_IN_PLACE))
        for op in self.outermost_unpaired():
            # The bodies of two loops may be alike, so what survived inside a removed op does not say where it went.
            if op in self.program.parts and op not in self.open_ops:
                end = self.program.last_line(op)
                stayed[op:end] = bytes(end - op)
        in_place = compress(range(self.program.size), stayed)
        return list(filterfalse(self._may_be_paired_by_chance, in_place))

    def _may_be_paired_by_chance(self, line: int) -> bool:
        """Numbers and labels look alike, and so do the lists that a rewrite makes for its own ops."""
        if self.kinds[line] == CHANGED:
            return is_container(self.program.shapes[line])
        return self.is_label(line) or (self.is_constant(line) and not self.type_of(line))

    def is_border(self, line: int) -> bool:
        return self.kinds[line] in (SAME, CHANGED) and not self._may_be_paired_by_chance(line)

    def searchable(self, ops: Iterable[int]) -> list[int]:
        """Those that an expansion may hold or stand for."""
        shapes = self.program.shapes
        skipped = self._not_searched
        return [op for op in ops if op not in skipped and shapes[op] not in self._not_ops and not shapes[op].symbol]

    def gap_of(self, line: int) -> tuple[int, int]:
        """The same for the lines of both sides that stand in one gap. Two rewritten functions never share one."""
        parents = self.program.parents
        holder = parents[line]
        while holder >= 0 and holder not in self._rewritten_symbols:
            holder = parents[holder]
        return self.gaps[line], self._rewritten_symbols.get(holder, -1)

    def by_gap(self, ops: Sequence[int]) -> Groups:
        return grouped(ops, map(self.gap_of, ops) if self._rewritten_symbols else map(self.gaps.__getitem__, ops))

    @cached_property
    def _not_searched(self) -> set[int]:
        last_ops = (line - 1 for op in self.open_ops for line in self.program.parts.get(op, ()))
        found = set(self.bridges)
        found.update(filter(self.is_end_of_dissolved, last_ops))
        found.update(filter(self.is_function, self.program.parts))
        found.update(op for op in self.unpaired if self.names[op] in LABEL_NAMES)
        return found

    def is_shared_constant(self, op: int, users: list[int]) -> bool:
        """One that stands apart from its users, as at the top of a function."""
        if not users or not self.is_constant(op):
            return False
        return self.gaps[users[-1]] > self.gaps[op] + 1
