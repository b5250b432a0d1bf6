"""The added ops of one gap: what each reads, and what any few of them leave behind. They are known by their index."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from irstep.compilers.ops import is_cast, is_reshape, makes_a_constant
from irstep.diff.changes import costs
from irstep.diff.changes.diff_side import DiffSide
from irstep.diff.changes.gaps import Gap
from irstep.diff.changes.habits import Habits
from irstep.diff.changes.inputs import NO_SOURCE, SOME_ARGUMENT, Origin, Origins
from irstep.diff.changes.likeness import kind_of

OUTSIDE = -1
_MOST_LIVE = 64
_NEARBY = 12


class Read(NamedTuple):
    """One operand of an added op."""

    value: int
    maker: int
    """The index of the op that makes it, or `OUTSIDE` if that is not in the gap."""
    origin: Origin
    """Known only for a value from outside."""
    is_shared: bool


class Ending(NamedTuple):
    """What some added ops leave behind."""

    last: int
    """The line of the last of them."""
    values: Sequence[int]
    """Those that later ops read. Sizes travel beside tensors, so they count only if there is nothing else."""
    kinds: int
    """How many kinds of op make those values."""
    uses: int
    life: int
    """How many added ops further on the last use is."""
    users: set[int]
    """The ops before that their last readers stand for, as far as that is known."""


class AddedOps:
    """`advance` goes through them once. `ending` tells of the ops up to there."""

    def __init__(self, gap: Gap, origins: Origins, sources: Mapping[int, int], habits: Habits) -> None:
        """`sources` has what is believed so far, of ops outside the gap and from an earlier search of it."""
        self.ops = ops = gap.added
        self._outer = gap.outer
        self._after = after = origins.after
        self._origins = origins
        self._sources = sources
        self._index_of = {op: index for index, op in enumerate(ops)}
        self._live: list[int] = []
        self._stop = 0
        self.lives = [bisect_right(ops, after.last_uses.get(op, 0)) - index for index, op in enumerate(ops)]
        self.only_tidies_up = [False, *(_only_tidies_up(after, *pair) for pair in pairwise(ops)), True]
        self.cut_costs = self._cut_costs(habits)
        """For ending an expansion just above each op."""

    def reads(self, index: int) -> list[Read]:
        after = self._after
        op = self.ops[index]
        found = []
        for value in after.reads(op):
            if not after.is_branch_target(value, op):
                maker = self._index_of.get(value, OUTSIDE)
                origin = self._origin(value) if maker == OUTSIDE else NO_SOURCE
                found.append(Read(value, maker, origin, origin == SOME_ARGUMENT or after.is_shared(value)))
        return found

    def _origin(self, value: int) -> Origin:
        if (origin := self._origins.of_after(value)) is not None:
            return origin
        source = self._sources.get(value)
        return NO_SOURCE if source is None or source == self._outer else self._origins.of_before(source)

    def starts_a_block(self, index: int) -> bool:
        if not index:
            return False
        between = range(self._after.program.last_line(self.ops[index - 1]) + 1, self.ops[index])
        return any(map(self._after.is_label, between))

    def advance(self) -> None:
        op = self.ops[self._stop]
        end = self._after.program.last_line(op)
        last_uses = self._after.last_uses
        self._live = [value for value in (*self._live[-_MOST_LIVE:], op) if last_uses.get(value, -1) > end]
        self._stop += 1

    def leaves_a_value(self, start: int) -> bool:
        return bool(self._live) and self._live[-1] >= self.ops[start]

    def ending(self, start: int) -> Ending:
        after = self._after
        values = self._live[bisect_left(self._live, self.ops[start]) :]
        values = [value for value in values if not after.is_size(value)] or values
        last_uses = [after.last_uses[value] for value in values]
        kinds = {kind_of(after.program.shapes[value]) for value in values}
        return Ending(
            last=self.ops[self._stop - 1],
            values=values,
            kinds=len(kinds),
            uses=sum(map(after.use_counts.__getitem__, values)),
            life=bisect_right(self.ops, max(last_uses, default=0)) - self._stop,
            users={user for user in map(self._stands_for, last_uses) if user is not None},
        )

    def _stands_for(self, op: int) -> int | None:
        after = self._after
        if after.partners[op] >= 0 and op not in after.bridges:
            return after.partners[op]
        return self._sources.get(after.outermost(op))

    def _cut_costs(self, habits: Habits) -> list[float]:
        after, ops = self._after, self.ops
        found = [0.0] * (len(ops) + 1)
        for index, op in enumerate(ops):
            for value in after.reads(op):
                # By its name, since a `tensor.empty` of dynamic shape has operands.
                if value > ops[0] and after.is_unpaired(value) and makes_a_constant(after.names[value]):
                    first = bisect_left(ops, value)
                    if index - first < _NEARBY:
                        found[first + 1 : index + 1] = [costs.SPLITS_A_CONSTANT] * (index - first)
        for index in range(1, len(ops)):
            found[index] += costs.USUAL_CUT * habits.cuts_between(ops[index - 1], ops[index])
            if self.only_tidies_up[index]:
                found[index] += costs.LEAVES_ITS_CAST
        return found


def _only_tidies_up(after: DiffSide, above: int, op: int) -> bool:
    """A cast or a reshape of the value above, or an op that reads nothing else but that op's constants."""
    values = after.reads(op)
    if values[:1] != [above]:
        return False
    shares_constants = len(values) > 1 and all(
        after.is_constant(each) and each in after.reads(above) for each in values[1:]
    )
    return is_cast(after.names[op]) or is_reshape(after.names[op]) or shares_constants
