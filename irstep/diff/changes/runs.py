"""Cuts the added ops of a gap into one run for each removed op.

A rewrite inserts its ops just before the op that it replaces, so the runs are in the order of the removed ops. What
one run should read depends on how the runs before it were cut. So this is a beam search: it goes from op to op, and
keeps the few ways to cut that cost least so far.
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from irstep.diff.changes.dataflow import Dataflow
from irstep.diff.changes.fit import MARGIN, NOT_WHAT_USERS_READ, Added, Fit, Inputs, Removed
from irstep.diff.changes.likeness import ShapedType, is_container
from irstep.diff.changes.places import Places

# The cost of giving a removed op no run.
_DEAD = 0.5
_FOLDED = 2.0
_FUSED = 3.5
# The cost of giving added ops to no removed op.
_LEFT_OVER = 2.0
_EACH_LEFT_OVER = 0.2
_MOST_LEFT_OVER = 20

_MOST_WAYS = 5
_UNDECIDED_OPS = 12
_MOST_VALUES = 8


class Run(NamedTuple):
    """The added ops that took a removed op's place. There may be none."""

    source: int
    ops: Sequence[int]
    values: tuple[int, ...]
    """What the op's users read now."""


class _Way(NamedTuple):
    """One way to cut, as far as some removed op: that op's run, and the way to the op before."""

    cost: float
    stop: int
    values: tuple[int, ...]
    earlier: "_Way | None"

    def back(self, steps: int) -> "_Way":
        way = self
        for _ in range(steps):
            assert way.earlier
            way = way.earlier
        return way


class Cutter:
    """Cuts one gap after another, and remembers which values stand for the removed ops of earlier gaps."""

    def __init__(self, before: Dataflow, after: Dataflow, read_instead: dict[int, int], places: Places) -> None:
        self._before = before
        self._after = after
        self._read_instead = read_instead
        self._places = places
        self._replacements = set(read_instead.values())
        self.values: dict[int, tuple[int, ...]] = {}
        """For a removed op, the values after that stand for it."""
        self._index: dict[int, int] = {}
        self._ends: list[Added] = []

    def cut(self, removed: Sequence[int], added: Sequence[int]) -> list[Run]:
        self._ends = self._possible_ends(removed, added)
        self._index = {op: index for index, op in enumerate(removed)}
        ways = [_Way(0.0, 0, (), None)]
        for index, op in enumerate(removed):
            ways = self._extend(ways, op, removed[index + 1] if index + 1 < len(removed) else None)
            if index >= _UNDECIDED_OPS:
                self.values[removed[index - _UNDECIDED_OPS]] = ways[0].back(_UNDECIDED_OPS).values
        stops = [0, *(bisect_right(added, end.line) for end in self._ends)]
        runs = []
        way = ways[0]
        for op in reversed(removed):
            earlier = way.back(1)
            runs.append(Run(op, added[stops[earlier.stop] : stops[way.stop]], way.values))
            self.values[op] = way.values
            way = earlier
        return runs[::-1]

    def _possible_ends(self, removed: Sequence[int], added: Sequence[int]) -> list[Added]:
        """Most added ops are constants, and a constant ends a run only if it is all that is left of an op."""
        before, after = self._before, self._after
        program = after.program
        leaf_types = {before.type_of(op) for op in removed if before.is_leaf(op)}
        leaf_types.update(filter(None, map(before.type_of, removed)))
        gap_end = program.last_line(added[-1]) if added else 0
        ends = []
        constants_end = 0
        for op in added:
            last_use = after.last_uses.get(op, -1)
            is_constant = not program.operands[op] and op not in program.parts and program.shapes[op].results
            if not is_constant or (last_use >= 0 and self._may_be_a_whole_run(op, leaf_types)):
                ends.append(Added(op, program.last_line(op), after.reads(op), last_use, constants_end))
                constants_end = 0
            elif constants_end < last_use <= gap_end:
                constants_end = last_use
        return ends

    def _may_be_a_whole_run(self, constant: int, types: set[ShapedType | None]) -> bool:
        return constant in self._replacements or self._after.type_of(constant) in types

    def _extend(self, ways: list[_Way], op: int, following: int | None) -> list[_Way]:
        """The cheapest ways that give `op` a run too, the cheapest first."""
        removed = Removed(op, self._before, self._after, self._places, self._read_instead.get(op), following)
        reads = self._before.reads(op)
        cheapest: dict[int, _Way] = {}
        for way in ways:
            inputs = self._inputs(way, op, reads)
            fits = [self._no_run(op, way, inputs)]
            if way.stop < len(self._ends):
                fits += removed.fits(self._ends, way.stop, inputs)
            for cost, stop, values in fits:
                cost += way.cost
                if following is None:
                    cost += self._left_over(stop)
                if stop not in cheapest or cost < cheapest[stop].cost:
                    cheapest[stop] = _Way(cost, stop, values, way)
        ranked = sorted(cheapest.values())[:_MOST_WAYS]
        return [way for way in ranked if way.cost <= ranked[0].cost + MARGIN]

    def _left_over(self, stop: int) -> float:
        count = sum(bool(end.reads) for end in self._ends[stop : stop + _MOST_LEFT_OVER])
        return _LEFT_OVER + _EACH_LEFT_OVER * count if count else 0.0

    def _inputs(self, way: _Way, op: int, reads: list[int]) -> Inputs:
        before = self._before
        inputs = Inputs(set(), [], [])
        last_line = before.program.last_line(op)
        for value in reads:
            values = self._values_of(value, way, op)
            inputs.allowed.update(values)
            if not before.is_result(value) or before.type_of(value):
                self._require(inputs, value, values, last_line)
                continue
            # Patterns look inside a number or a list, and need not read it.
            is_list = is_container(before.type_line(value))
            for item in before.reads(value) if is_list or not before.is_unpaired(value) else ():
                item_values = self._values_of(item, way, op)
                inputs.allowed.update(item_values)
                if is_list and before.is_result(item) and before.type_of(item):
                    self._require(inputs, item, item_values, last_line)
            if not is_list and (before.is_unpaired(value) or not before.is_leaf(value)):
                self._require(inputs, value, values, last_line)
        return inputs

    def _require(self, inputs: Inputs, value: int, values: tuple[int, ...], last_line: int) -> None:
        before = self._before
        if values:
            inputs.needed.append(values)
        is_own_value = len(values) == 1 and before.last_uses[value] <= last_line and not before.is_leaf(value)
        if is_own_value:
            inputs.dying.append(values[0])

    def _values_of(self, value: int, way: _Way, op: int) -> tuple[int, ...]:
        """The values after that stand for a value that `op` read."""
        partner = self._before.value_partners[value]
        if partner != -1:
            return (self._after.behind(partner),)
        if value in self.values:
            return self.values[value]
        distance = self._index[op] - self._index.get(value, len(self._index))
        return way.back(distance - 1).values if distance > 0 else ()

    def _no_run(self, op: int, way: _Way, inputs: Inputs) -> Fit:
        """The op was dead, folded to an operand, or fused into its user."""
        before = self._before
        instead = self._read_instead.get(op)
        if instead is not None:
            ahead = self._ends[way.stop : way.stop + 1]
            is_ahead = ahead and ahead[0].line <= instead <= self._ends[-1].line and self._after.is_unpaired(instead)
            return Fit(_FUSED + NOT_WHAT_USERS_READ if is_ahead else 0.0, way.stop, (instead,))
        handed_on = tuple(value for values in inputs.needed for value in values)[:_MOST_VALUES]
        if before.program.shapes[op].results and not (inputs.needed and op in before.last_uses):
            cost = _FOLDED if before.type_of(op) else _DEAD
        else:
            cost = _FOLDED if before.has_an_operands_type(op) else _FUSED
        return Fit(cost, way.stop, handed_on)
