"""The pairing of two sides. Pairing an op also pairs its results, its regions' arguments and its closing lines."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from irstep.diff.side import MatchSide
from irstep.ir.shapes import LABEL

Groups = dict[Hashable, list[int]]
"""Ops by a key. Those under the key None belong to no group."""


class Pairs:
    """Both sides, and the only way to pair their ops."""

    def __init__(self, before: MatchSide, after: MatchSide) -> None:
        self.before = before
        self.after = after

    def link(self, before: Sequence[int], after: Sequence[int]) -> None:
        """Pairs lines or values one by one, as far as both sides have any."""
        self.before.partners.update(zip(before, after, strict=False))
        self.after.partners.update(zip(after, before, strict=False))

    def are_free(self, before_op: int, after_op: int) -> bool:
        return before_op not in self.before.partners and after_op not in self.after.partners

    def are_in_like_regions(self, before_op: int, after_op: int) -> bool:
        """Whether the ops around them have one name. If not, pairing them claims that one moved, as out of a loop."""
        before_parent = self.before.program.parents[before_op]
        after_parent = self.after.program.parents[after_op]
        if before_parent < 0 or after_parent < 0:
            return before_parent == after_parent
        return self.before.names[before_parent] == self.after.names[after_parent]

    def pair(self, before_op: int, after_op: int) -> None:
        self.before.partners[before_op] = after_op
        self.after.partners[after_op] = before_op
        before = self.before.program
        after = self.after.program
        if before_op in before.more_results:
            self.link(before.more_results[before_op], after.more_results.get(after_op, ()))
        if before_op in before.arguments and after_op in after.arguments:
            self._pair_regions(before_op, after_op)

    def pair_all(self, candidates: Iterable[tuple[int, int]]) -> None:
        """Pairs those of which neither op has a partner yet."""
        taken_before = self.before.partners
        taken_after = self.after.partners
        for before_op, after_op in candidates:
            if before_op not in taken_before and after_op not in taken_after:
                self.pair(before_op, after_op)

    def pair_in_order(self, before: Groups, after: Groups) -> None:
        """Pairs the ops of each key that has equally many on both sides."""
        for before_ops, after_ops in equal_groups(before, after):
            self.pair_all(zip(before_ops, after_ops, strict=True))

    def unpair(self, before_op: int, after_op: int) -> None:
        """Frees both ops, and the partners that they had."""
        for side, facing, op in ((self.before, self.after, before_op), (self.after, self.before, after_op)):
            if op in side.partners:
                facing.release(side.partners[op])
                side.release(op)

    def _pair_regions(self, before_op: int, after_op: int) -> None:
        if self._pair_line_by_line(before_op, after_op):
            return
        before_arguments = self.before.program.arguments[before_op]
        after_arguments = self.after.program.arguments[after_op]
        if len(before_arguments) == len(after_arguments):
            self.link(before_arguments, after_arguments)
        before_labels, before_braces = _parts_from_last(self.before, before_op)
        after_labels, after_braces = _parts_from_last(self.after, after_op)
        self.link(before_labels, after_labels)
        self.link(before_braces, after_braces)

    def _pair_line_by_line(self, before_op: int, after_op: int) -> bool:
        """Pairs everything in two small regions that look alike. Tells whether they were such."""
        before = self.before
        after = self.after
        if before_op not in before.small_regions or before.signatures[before_op] != after.signatures[after_op]:
            return False
        before_lines = range(before_op + 1, before.small_regions[before_op] + 1)
        after_lines = range(after_op + 1, after.small_regions[after_op] + 1)
        if not (before.partners.keys().isdisjoint(before_lines) and after.partners.keys().isdisjoint(after_lines)):
            return False
        before_values = _values_in(before, before_op)
        after_values = _values_in(after, after_op)
        if len(before_values) != len(after_values):
            return False
        self.link(before_lines, after_lines)
        self.link(before_values, after_values)
        return True


def _parts_from_last(side: MatchSide, op: int) -> tuple[list[int], list[int]]:
    """The op's entry labels, and the lines that close or open its regions."""
    parts = side.program.parts.get(op, [])[::-1]
    shapes = side.program.shapes
    labels = [line for line in parts if shapes[line].role == LABEL]
    braces = [line for line in parts if shapes[line].role != LABEL]
    return labels, braces


def _values_in(side: MatchSide, op: int) -> range:
    """The arguments and further results that an op with small regions defines, itself or inside them."""
    owners = side.program.owners
    first = bisect_left(owners, op)
    end = bisect_left(owners, side.small_regions[op] + 1)
    return range(side.program.size + first, side.program.size + end)


def grouped(ops: Iterable[int], keys: Iterable[Hashable]) -> Groups:
    groups = defaultdict(list)
    for op, key in zip(ops, keys, strict=True):
        groups[key].append(op)
    return groups


def equal_groups(before: Groups, after: Groups) -> Iterator[tuple[list[int], list[int]]]:
    """The ops of each key that has equally many on both sides."""
    for key, before_ops in before.items():
        after_ops = after.get(key)
        if after_ops and len(after_ops) == len(before_ops) and key is not None:
            yield before_ops, after_ops
