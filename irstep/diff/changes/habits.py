"""What one pass usually does. A pattern does the same each time, so the clear cases help with the unclear ones."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise

from irstep.diff.changes.diff_side import DiffSide


class Habits:
    """Each answer is a share. What was seen only once counts for nothing, or a mistake would confirm itself."""

    def __init__(self, before: DiffSide, after: DiffSide) -> None:
        self._before = before
        self._after = after
        self._cuts: Counter[tuple[bytes, bytes]] = Counter()
        self._joins: Counter[tuple[bytes, bytes]] = Counter()
        self._vanished: Counter[tuple[bytes, bool]] = Counter()
        self._stayed: Counter[tuple[bytes, bool]] = Counter()

    def note_expansions(self, expansions: Sequence[tuple[int | None, Sequence[int]]]) -> None:
        """Those of one gap, in order: each with its source, if it has one."""
        names = self._after.names
        for source, ops in expansions:
            self._joins.update(pairwise(names[op] for op in ops))
            if source is not None:
                self._stayed[self._kind(source)] += 1
        self._cuts.update((names[above[-1]], names[below[0]]) for (_, above), (_, below) in pairwise(expansions))

    def note_vanished(self, removed: Iterable[int], except_for: Container[int | None]) -> None:
        used = (op for op in self._before.working(removed) if op in self._before.last_uses)
        self._vanished.update(self._kind(op) for op in used if op not in except_for)

    def vanishes(self, removed: int) -> float:
        """How often such an op left no new op behind."""
        if not self._vanished:
            return 0.0
        kind = self._kind(removed)
        return self._vanished[kind] / (self._vanished[kind] + self._stayed[kind] + 1)

    def cuts_between(self, above: int, below: int) -> float:
        """From 1, if an expansion always ended between two such ops, to -1, if it never did."""
        pair = self._after.names[above], self._after.names[below]
        cuts, joins = self._cuts[pair], self._joins[pair]
        return (max(0, cuts - 1) - max(0, joins - 1)) / (cuts + joins or 1)

    def _kind(self, op: int) -> tuple[bytes, bool]:
        """A view that changes no shape is folded away, while other views are not."""
        return self._before.names[op], self._before.has_an_operands_type(op)
