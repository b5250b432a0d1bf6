"""One way to share out a gap's added ops: the expansions that are finished, and the one that is growing."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from irstep.diff.changes import costs
from irstep.diff.changes.added import OUTSIDE, Read
from irstep.diff.changes.fit import Removed
from irstep.diff.changes.inputs import NO_SOURCE, SOME_ARGUMENT, Data, Origin, Origins
from irstep.diff.changes.likeness import Agreement

UNPLACED = -1
"""Stands for the source of added ops that the order gives to no removed op."""
_UNDECIDED = 24
_NAME_COSTS = (0.0, costs.PART_OF_NAME, costs.WHOLE_NAME)
_MOST_BEFORE_THE_NAME = 40
"""Among more ops than this, one has the right name by chance."""
_MOST_LONG_LIVED = 4
_MOST_BLOCKS = 2
_FAIR_PART = 0.4


class Expansion(NamedTuple):
    """By indices into the removed and the added ops of a gap, so that it holds for any gap with the same text."""

    source: int
    start: int
    stop: int
    cost: float
    rivals: frozenset[int] = frozenset()
    """The other removed ops that may just as well have made many of its ops."""


class Finished(NamedTuple):
    """The expansions above some added op."""

    cost: float = 0.0
    place: int = -1
    """The index of the removed op of the last one."""
    reach: int = -1
    """The furthest place so far."""
    last: Expansion | None = None
    earlier: "Finished | None" = None
    starts: tuple[int, ...] = ()
    origins: tuple[Origin, ...] = ()
    """For the last few, where each starts and what its values stand for."""
    computed: tuple[int, ...] = ()
    """The last few removed ops whose expansion left a value. Any other hands on its operand."""
    rival: "Finished | None" = None
    """Another way to the same place that costs about as much."""

    @property
    def stop(self) -> int:
        return self.last.stop if self.last else 0

    def expansions(self) -> list[Expansion]:
        found = []
        disputes: list[frozenset[int]] = []
        finished: Finished | None = self
        while finished and finished.last:
            found.append(finished.last)
            if finished.rival:
                disputes.append(_disputed(finished, finished.rival))
            finished = finished.earlier
        rivals = {source: sources for sources in disputes for source in sources}
        return [each._replace(rivals=rivals.get(each.source, frozenset())) for each in reversed(found)]


def _disputed(first: Finished, second: Finished) -> frozenset[int]:
    """The removed ops to which two ways give different ops, if those are a fair part of their expansions."""
    own: dict[int, int] = {}
    other: dict[int, int] = {}
    while first is not second:
        if first.stop < second.stop:
            first, second, own, other = second, first, other, own
        assert first.last and first.earlier
        own.update(dict.fromkeys(range(first.last.start, first.stop), first.last.source))
        first = first.earlier
    differing = [(source, other[op]) for op, source in own.items() if source != other[op]]
    involved = frozenset(chain.from_iterable(differing))
    size = sum(source in involved for source in own.values())
    return involved if UNPLACED not in involved and len(differing) >= _FAIR_PART * size else frozenset()


class Decided:
    """What lies too far up for the ways to differ on it. Each way keeps only the last few expansions to itself."""

    def __init__(self, origins: Origins) -> None:
        self.before = origins.before
        self.after = origins.after
        self.computed: set[int] = set()
        self._origins: list[Origin] = []

    def follow(self, best: Finished) -> None:
        if len(best.starts) == _UNDECIDED:
            older = _UNDECIDED // 3
            for stop, origin in zip(best.starts[1:], best.origins[:older], strict=False):
                self._origins += [origin] * (stop - len(self._origins))
            self.computed.update(best.computed[:-older])

    def origin_of(self, read: Read, finished: Finished) -> Origin:
        if read.maker == OUTSIDE:
            return read.origin
        if finished.starts and read.maker >= finished.starts[0]:
            return finished.origins[bisect_right(finished.starts, read.maker) - 1]
        return self._origins[read.maker] if read.maker < len(self._origins) else NO_SOURCE


class Growing:
    """An expansion, as one added op after another joins it. Its cost is that of the whole way so far."""

    def __init__(
        self, above: Finished, source: int, removed: Removed | None, start: int, cost: float, decided: Decided
    ) -> None:
        self.above = above
        self.source = source
        self.removed = removed
        self.start = start
        self.place = source if removed else above.place
        self.reach = max(self.place, above.reach)
        self.cost = self._first_cost = above.cost + cost
        self.agreement = Agreement.NONE
        self.unread = removed.inputs.needed if removed else 0
        """A bit for each operand of the removed op that no op has read yet."""
        self.debt = 0.0
        """Part of what ending it at the last op would have cost. One that cannot end well must not crowd others out."""
        self.must_reach = 0
        """The last line that reads a value which should die here."""
        self._decided = decided
        self._seen: set[object] = set()
        self._may_read_an_argument = removed is not None and not removed.inputs.needed and not removed.is_constant
        """An op without inputs, such as a buffer's address, may be found through one new argument."""
        self._long_lived = 0
        self._blocks = 0
        self._has_copy_from_another = False
        self._has_passed_an_end = False
        self._has_unused_value = False

    def read(self, reads: Sequence[Read], removed: Removed) -> None:
        for read in reads:
            if read.maker >= self.start:
                continue
            origin = self._decided.origin_of(read, self.above)
            if origin in removed.dying_operands:
                self.must_reach = max(self.must_reach, self._decided.after.last_uses[read.value])
            key = (origin, read.value) if origin == SOME_ARGUMENT else origin
            if key in self._seen or origin == removed.op:
                continue
            self._seen.add(key)
            if origin == SOME_ARGUMENT and self._may_read_an_argument:
                self._may_read_an_argument = False
                continue
            if isinstance(origin, Data):
                self.cost += removed.constant_cost(origin, self._is_computed)
                self.unread &= ~removed.inputs.operands_of(origin)
                for bit, operand in removed.leaf_operands:
                    if not self._is_computed(operand):  # It may have become this constant.
                        self.unread &= ~bit
            else:
                above = self.above.origins[-1] if self.above.origins else None
                cost, operands = removed.read_cost(origin, read.is_shared, self.unread, self._is_computed, above)
                self.cost += cost
                self.unread &= ~operands

    def _is_computed(self, op: int) -> bool:
        """Whether an op before still gives a value: itself, or through its expansion."""
        return op in self.above.computed or op in self._decided.computed or not self._decided.before.is_unpaired(op)

    def note_name(self, agreement: Agreement, index: int) -> None:
        if agreement > self.agreement and index - self.start < _MOST_BEFORE_THE_NAME:
            self.cost += _NAME_COSTS[agreement] - _NAME_COSTS[self.agreement]
            self.agreement = agreement

    def note_good_end(self) -> None:
        """Of two good ends, the first is the likelier."""
        if not self._has_passed_an_end:
            self._has_passed_an_end = True
            self.cost += costs.OVERSHOOT

    def note_unused_value(self) -> None:
        if not self._has_unused_value:
            self._has_unused_value = True
            self.cost += costs.UNUSED_VALUE

    def note_another_block(self) -> None:
        """A pattern that has made a few blocks may make any number, as that of an atomic update does."""
        if self._blocks < _MOST_BLOCKS:
            self._blocks += 1
            self.cost += costs.ANOTHER_BLOCK

    def note_copy_from_another(self) -> None:
        if not self._has_copy_from_another:
            self._has_copy_from_another = True
            self.cost += costs.COPY_FROM_ANOTHER

    def note_long_lived(self) -> None:
        """It is charged at once. An expansion that swallows the whole gap would otherwise never pay for anything."""
        if self._long_lived < _MOST_LONG_LIVED:
            self._long_lived += 1
            self.cost += costs.LONG_LIVED

    def finished(self, stop: int, cost: float, leaves_a_value: bool, rival: Finished | None) -> Finished:
        above = self.above
        computed = above.computed
        if self.removed and leaves_a_value:
            computed = (*computed[1 - _UNDECIDED :], self.removed.op)
        return Finished(
            cost,
            self.place,
            self.reach,
            last=Expansion(self.source, self.start, stop, cost - self._first_cost),
            earlier=above,
            starts=(*above.starts[1 - _UNDECIDED :], self.start),
            origins=(*above.origins[1 - _UNDECIDED :], self.removed.origin if self.removed else NO_SOURCE),
            computed=computed,
            rival=rival,
        )
