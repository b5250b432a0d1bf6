"""How well a run of added ops stands for one removed op, as a cost: 0 is a perfect fit.

A true run reads what its op read and nothing else, and only its last value is used later, by the op's users.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irstep.compilers.ops import is_cast, is_reshape
from irstep.diff.changes import costs
from irstep.diff.changes.diff_side import DiffSide
from irstep.diff.changes.inputs import Inputs, StandIns
from irstep.diff.changes.likeness import names_agree, result_count, same_data

_LONGEST_SCAN = 2000
_LONGEST_SCAN_PAST_A_FIT = 24
_MOST_ENDS = 150
_MOST_PERFECT_ENDS = 3


class Added(NamedTuple):
    """An added op at which a run may end."""

    line: int
    last_line: int
    reads: list[int]
    last_use: int
    constants_end: int
    """The last use in this gap of the constants that stand just before it."""


class Fit(NamedTuple):
    """One run that a removed op may have."""

    cost: float
    start: int
    stop: int
    """Indices of the added ops, as in a slice."""
    values: tuple[int, ...]
    """What it leaves for the op's users to read."""


class _Growing:
    """A run, as one added op after another joins it."""

    def __init__(self, added: Sequence[Added], start: int, best: float) -> None:
        self.start = start
        self.first_line = added[start - 1].last_line + 1 if start else added[0].line
        self.gap_end = added[-1].last_line
        self.cost = 0.0
        """What does not depend on where it ends."""
        self.read: set[int] = set()
        """The values from outside."""
        self.live: dict[int, int] = {}
        """The last use of each of its values that is still to be used."""
        self.outliving = 0
        """How many of those are used after the gap, so that they stay live however it grows."""
        self.strays = 0
        self.has_stray_constant = False
        self.constants_end = 0
        self.is_named_alike = False
        self.best = best
        """The least that it has cost at any end so far."""
        self._best_at = start
        self._ends_since_best = 0

    def note_end(self, index: int, cost: float) -> None:
        self._ends_since_best += 1
        if cost < self.best:
            self.best = cost
            self._best_at = index
            self._ends_since_best = 0

    def is_hopeless(self, index: int, results: int) -> bool:
        least = self.cost + costs.EXTRA_RESULT * max(0, self.outliving - results)
        if not self.is_named_alike:
            least += costs.NAME_AGREES
        patience = _LONGEST_SCAN if self.best > costs.POOR_FIT else _LONGEST_SCAN_PAST_A_FIT
        return (
            least > self.best + costs.MARGIN or index > self._best_at + patience or self._ends_since_best > _MOST_ENDS
        )


class Removed:
    """A removed op, and what its run should look like."""

    def __init__(self, op: int, following: int | None, before: DiffSide, after: DiffSide, stand_ins: StandIns) -> None:
        """`following` is the next removed op of the gap."""
        self._op = op
        self._before = before
        self._after = after
        self._stand_ins = stand_ins
        self._read_instead = stand_ins.read_instead.get(op)
        self._name = before.names[op]
        self._type = before.type_of(op)
        self._results = result_count(before.program.shapes[op])
        self._has_unused_result = any(each not in before.last_uses for each in before.program.more_results.get(op, ()))
        self._last_use = stand_ins.last_use(op)
        self._may_be_unused_now = before.last_uses.get(op) in stand_ins.read_instead and self._type is not None
        self._is_constant = before.is_constant(op)
        self._is_dissolved = op in before.open_ops
        self._feeds_following = following is not None and before.feeds(op, following)
        self._is_like_following = following is not None and before.names[following] == self._name

    def fits(self, added: Sequence[Added], start: int, inputs: Inputs, to_beat: float) -> Iterator[Fit]:
        """Each run from `start` that comes within the margin of the best, and of `to_beat`."""
        if start == len(added):
            return
        run = _Growing(added, start, best=min(to_beat, costs.WORST_RUN - costs.MARGIN))
        perfect_ends = 0
        tidiness = 0.0
        for index in self._ends(run, added, inputs):
            op = added[index]
            values = tuple(run.live)
            misfit = self._misfit_of_inputs(inputs, run, op.last_line) + self._misfit_of_end(op.line, values)
            if index + 1 < len(added) and op.line in added[index + 1].reads:
                misfit += self._misfit_of_break(op.line, added[index + 1].line)
            if perfect_ends and not misfit and self._only_tidies_up(op, run.first_line):
                perfect_ends -= 1
                tidiness += costs.TIDY_END
            total = run.cost + misfit + tidiness + costs.OVERSHOOT * perfect_ends + costs.UNEVEN / (index + 1 - start)
            run.note_end(index, total)
            if total <= run.best + costs.MARGIN:
                yield Fit(total, start, index + 1, values)
            perfect_ends += not misfit and (self._type is not None or self._is_dissolved)
            if perfect_ends == _MOST_PERFECT_ENDS:
                return

    def _ends(self, run: _Growing, added: Sequence[Added], inputs: Inputs) -> Iterator[int]:
        """Grows the run while that may pay, and stops at each op after which few of its values are live."""
        for index in range(run.start, len(added)):
            is_in_next_block = index > run.start and self._after.is_label(added[index - 1].last_line + 1)
            if is_in_next_block and not self._is_dissolved:
                run.cost += costs.ANOTHER_BLOCK
            self._grow(run, added[index], inputs)
            if run.is_hopeless(index, self._results):
                return
            if len(run.live) <= self._results + 1:
                yield index

    def _grow(self, run: _Growing, op: Added, inputs: Inputs) -> None:
        for value in op.reads:
            if value in run.live:
                if run.live[value] <= op.last_line:
                    del run.live[value]
            elif value not in run.read and self._after.program.owner(value) < run.first_line:
                run.read.add(value)
                if value not in inputs.allowed:
                    run.cost += self._stray(value, run, inputs)
        if self._is_constant and op.last_line > op.line:
            run.cost += costs.WORST_RUN
        if op.last_use > op.last_line and not (self._type and self._after.is_size(op.line)):
            run.live[op.line] = op.last_use
            run.outliving += op.last_use > run.gap_end
        run.constants_end = max(run.constants_end, op.constants_end)
        if not run.is_named_alike and self._is_named_like(op.line, op.last_line):
            run.is_named_alike = True
            run.cost += costs.NAME_AGREES

    def _stray(self, value: int, run: _Growing, inputs: Inputs) -> float:
        """The cost of reading a value that is not known to stand for an operand."""
        after = self._after
        is_taken = self._stand_ins.stands_for_something(value)
        if value < 0 or after.is_label(value):
            return 0.0
        if not is_taken and not after.is_result(value):
            # An argument of a new function or region, which may stand for anything that an op with operands read.
            return costs.STRAY_READ if self._is_constant else 0.0
        if after.is_leaf(value):
            is_first = not run.has_stray_constant and (is_taken or after.type_of(value) is not None)
            run.has_stray_constant |= is_first
            return costs.SHARED_CONSTANT if is_first else 0.0
        if not is_taken and after.is_size(value):
            return costs.OVERSHOOT
        # Each operand that the search has lost track of excuses one read. Without that, it would never catch up.
        run.strays += 1
        return costs.STRAY_READ if is_taken or run.strays > len(inputs.unknown) else costs.OVERSHOOT

    def _is_named_like(self, line: int, last_line: int) -> bool:
        names = self._after.names
        if line == last_line:
            return names_agree(self._name, names[line])
        return any(names_agree(self._name, name) for name in names[line:last_line])

    def _only_tidies_up(self, op: Added, first_line: int) -> bool:
        """Patterns end with a cast to the type that they owe, and with the results that nobody uses."""
        name = self._after.names[op.line]
        if op.last_use < 0:
            return self._has_unused_result and self._after.type_of(op.line) is not None
        return (is_cast(name) or is_reshape(name)) and any(value >= first_line for value in op.reads[:1])

    def _misfit_of_break(self, end: int, reader: int) -> float:
        """For a run whose last value the very next op reads."""
        if not self._feeds_following:
            return costs.OTHER_USERS
        is_one_chain = self._after.names[end] == self._after.names[reader] and not self._is_like_following
        return costs.OVERSHOOT if is_one_chain and not self._after.type_of(end) else 0.0

    def _misfit_of_inputs(self, inputs: Inputs, run: _Growing, last_line: int) -> float:
        cost = costs.SHARED_CONSTANT if run.constants_end > last_line else 0.0
        unread = sum(map(run.read.isdisjoint, inputs.needed))
        cost += costs.UNREAD_OPERAND * unread + costs.ONE_MISTAKE * min(
            unread, max(0, run.strays - len(inputs.unknown))
        )
        for value in inputs.dying:
            if self._after.last_uses.get(value, -1) > last_line:
                cost += costs.OPERAND_LIVES_ON
        return cost

    def _misfit_of_end(self, end: int, values: tuple[int, ...]) -> float:
        """For a run that ends with the op `end`, and leaves `values` to later ops."""
        before, after = self._before, self._after
        cost = costs.EXTRA_RESULT if len(values) > self._results else 0.0
        if not self._results or self._is_dissolved:
            return cost + (costs.OTHER_USERS if after.program.shapes[end].results else 0.0)
        if self._read_instead == end:
            return cost
        if self._read_instead is not None and self._read_instead not in values:
            cost += costs.NOT_WHAT_USERS_READ
        if self._last_use is None:
            return cost + (costs.OTHER_USERS if values else self._misfit_of_value(end))
        if not values:
            return cost + costs.OTHER_USERS + (0.0 if self._may_be_unused_now else costs.NOT_WHAT_USERS_READ)
        value = values[-1]
        if value != end and not self._has_unused_result:
            cost += costs.OVERSHOOT
        if self._results == 1 and before.gaps[self._last_use] != after.gaps[after.last_uses[value]]:
            cost += costs.OTHER_USERS
        return cost + self._misfit_of_value(value)

    def _misfit_of_value(self, value: int) -> float:
        before, after = self._before, self._after
        cost = 0.0
        if after.is_leaf(value) and before.is_leaf(self._op):
            cost += 0.0 if same_data(before.type_line(self._op), after.type_line(value)) else costs.OTHER_DATA
        expected = self._type
        found = after.type_of(value)
        if expected == found:
            return cost
        if not expected or not found:
            return cost + costs.OTHER_ELEMENT
        if expected.dimensions != found.dimensions:
            cost += costs.OTHER_DIMENSIONS
        if expected.element != found.element and self._results == 1:
            cost += costs.OTHER_ELEMENT
        return cost
