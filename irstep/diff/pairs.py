"""The pairing of two sides. Pairing an op also pairs its results, its regions' arguments and its closing lines."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from operator import lt

from irstep.diff.side import Side
from irstep.ir.shapes import CLOSER, LABEL


class Pairs:
    def __init__(self, old: Side, new: Side, renamable: Container[int]) -> None:
        self.old, self.new = old, new
        self.renamable = renamable
        """The undefined names that are mere numbering, as LLVM's metadata is in a dump of one function."""

    def link(self, old: Sequence[int], new: Sequence[int]) -> None:
        self.old.partners.update(zip(old, new, strict=False))
        self.new.partners.update(zip(new, old, strict=False))

    def are_free(self, a: int, b: int) -> bool:
        return a not in self.old.partners and b not in self.new.partners

    def pair(self, a: int, b: int) -> None:
        old, new = self.old, self.new
        old.partners[a], new.partners[b] = b, a
        if a in old.program.parts and b in new.program.parts:
            self._pair_regions(a, b)
        elif a in old.program.more_results:
            self.link(old.program.more_results[a], new.program.more_results.get(b, ()))

    def pair_all(self, candidates: Iterable[tuple[int, int]]) -> None:
        taken_old, taken_new = self.old.partners, self.new.partners
        for a, b in candidates:
            if a not in taken_old and b not in taken_new:
                self.pair(a, b)

    def _pair_regions(self, a: int, b: int) -> None:
        old, new = self.old, self.new
        one, other = old.program, new.program
        if a in old.small and old.looks[a] == new.looks[b]:
            old_lines, new_lines = range(a + 1, old.small[a] + 1), range(b + 1, new.small[b] + 1)
            if old.partners.keys().isdisjoint(old_lines) and new.partners.keys().isdisjoint(new_lines):
                old_values, new_values = _values_in(old, a), _values_in(new, b)
                if len(old_values) == len(new_values):
                    self.link(old_lines, new_lines)
                    self.link(old_values, new_values)
                    return
        self.link(one.more_results.get(a, ()), other.more_results.get(b, ()))
        if len(one.arguments[a]) == len(other.arguments[b]):
            self.link(one.arguments[a], other.arguments[b])
        for role in (CLOSER, LABEL):
            old_parts = [line for line in reversed(one.parts[a]) if one.shapes[line].role == role]
            self.link(old_parts, [line for line in reversed(other.parts[b]) if other.shapes[line].role == role])


def _values_in(side: Side, op: int) -> range:
    owners, size = side.program.owners, side.program.size
    return range(size + bisect_left(owners, op), size + bisect_left(owners, side.small[op] + 1))


def grouped(ops: Iterable[int], keys: Iterable[Hashable]) -> dict[Hashable, list[int]]:
    groups = defaultdict(list)
    for op, key in zip(ops, keys, strict=True):
        groups[key].append(op)
    return groups


def equal_groups(
    old: dict[Hashable, list[int]], new: dict[Hashable, list[int]]
) -> Iterator[tuple[list[int], list[int]]]:
    for key, ops in old.items():
        if key is not None and len(others := new.get(key, ())) == len(ops):
            yield ops, list(others)


def longest_rising(values: Sequence[int]) -> Sequence[int]:
    """The indices of a longest rising subsequence."""
    if all(map(lt, values, islice(values, 1, None))):
        return range(len(values))
    tails: list[int] = []
    lengths = []
    for value in values:
        if not tails or value > tails[-1]:
            lengths.append(len(tails))
            tails.append(value)
        else:
            lengths.append(length := bisect_left(tails, value))
            tails[length] = value
    chosen, wanted = [], len(tails) - 1
    for index in range(len(values) - 1, -1, -1):
        if lengths[index] == wanted:
            chosen.append(index)
            wanted -= 1
    return chosen[::-1]
