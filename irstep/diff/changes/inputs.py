"""Which values after stand for a value before, and so what the replacement of an op should read."""

from collections.abc import Mapping
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from irstep.diff.changes.diff_side import DiffSide
from irstep.diff.changes.likeness import is_container
from irstep.diff.side import UNPAIRED

Values = tuple[int, ...]
_MOST_VALUES = 8
_LONGEST_CHAIN = 3


class Inputs(NamedTuple):
    """The values after that stand for the operands of a removed op."""

    allowed: set[int]
    needed: list[Values]
    """For each operand that a rewrite can hardly ignore, the values that stand for it."""
    dying: list[int]
    """Those that no later op has a reason to read."""
    unknown: list[int]
    """The operands before for which nothing is known to stand."""

    def handed_on(self) -> Values:
        """What the op's users may read if nothing replaced it."""
        return tuple(value for values in self.needed for value in values)[:_MOST_VALUES]


class StandIns:
    """Knows it for the ops that survived, and learns it for the removed ones as their runs are found."""

    def __init__(self, before: DiffSide, after: DiffSide) -> None:
        self._before = before
        self._after = after
        self._settled: dict[int, Values] = {}
        self._taken: set[int] = set()
        self.read_instead = _read_instead(before, after)
        """For a removed op, the value that a surviving user reads in its place."""

    def is_likely_folded(self, op: int) -> bool:
        """Whether it gives its operand's type, as other ops of its name did that the pass surely folded away."""
        before = self._before
        return before.is_unpaired(op) and before.names[op] in self._folded_names and self._keeps_type(op)

    @cached_property
    def _folded_names(self) -> set[bytes]:
        before, after = self._before, self._after
        gaps_with_work = {after.gaps[op] for op in after.unpaired if after.program.operands[op]}
        alone = (op for op in self.read_instead if before.gaps[op] not in gaps_with_work)
        return {before.names[op] for op in alone if self._keeps_type(op)}

    def _keeps_type(self, op: int) -> bool:
        return self._before.type_of(op) is not None and self._before.has_an_operands_type(op)

    def last_use(self, op: int) -> int | None:
        """The last line before that needs the op's result, once the ops that only hand it on are gone."""
        last_uses = self._before.last_uses
        line = last_uses.get(op)
        for _ in range(_LONGEST_CHAIN):
            if line is not None and self.is_likely_folded(line):
                line = last_uses.get(line, line)
        return line

    def settle(self, op: int, values: Values) -> None:
        self._settled[op] = values
        self._taken.update(values)

    def stands_for_something(self, value: int) -> bool:
        return value in self._taken or value in self._after.value_partners

    def forget(self, op: int) -> None:
        self._settled.pop(op, None)

    def inputs(self, op: int, supposed: Mapping[int, Values]) -> Inputs:
        """`supposed` holds for the removed ops that are not settled yet."""
        before = self._before
        inputs = Inputs(set(), [], [], [])
        for value in filterfalse(before.is_label, before.reads(op)):
            is_plain = not before.is_result(value) or before.type_of(value) is not None
            is_list = not is_plain and is_container(before.type_line(value))
            is_number = not is_plain and not before.is_unpaired(value) and before.is_leaf(value)
            self._note(inputs, op, value, supposed, is_needed=not is_list and not is_number)
            # Patterns look inside a list, or at how a number was computed.
            if is_list or not (is_plain or is_number or before.is_unpaired(value)):
                for item in before.reads(value):
                    is_shaped = before.is_result(item) and before.type_of(item) is not None
                    self._note(inputs, op, item, supposed, is_needed=is_list and is_shaped)
        return inputs

    def _note(self, inputs: Inputs, op: int, value: int, supposed: Mapping[int, Values], is_needed: bool) -> None:
        before = self._before
        values = supposed[value] if value in supposed else self._of(value, _LONGEST_CHAIN)
        inputs.allowed.update(values)
        if is_needed and not values:
            inputs.unknown.append(value)
        if not is_needed or not values:
            return
        inputs.needed.append(values)
        if len(values) == 1 and before.last_uses[value] <= before.program.last_line(op) and not before.is_leaf(value):
            inputs.dying.append(values[0])

    def _of(self, value: int, reach: int) -> Values:
        """An op that nothing replaced hands on its operands."""
        before = self._before
        partner = before.value_partners[value]
        if partner != UNPAIRED:
            return (self._after.behind(partner),)
        if value in self._settled:
            return self._settled[value]
        if value in self.read_instead:
            return (self.read_instead[value],)
        if not reach or not before.is_result(value):
            return ()
        operands = [each for each in before.reads(value)[:_MOST_VALUES] if not before.is_number(each)]
        return tuple(each for operand in operands for each in self._of(operand, reach - 1))[:_MOST_VALUES]


def _read_instead(before: DiffSide, after: DiffSide) -> dict[int, int]:
    found: dict[int, int] = {}
    for line in before.differing_lines():
        partner = before.partners[line]
        if partner == UNPAIRED:
            continue
        operands_before = before.program.operands[line]
        operands_after = after.program.operands[partner]
        if len(operands_before) == len(operands_after):
            for was, now in zip(map(before.behind, operands_before), operands_after, strict=True):
                if before.is_unpaired(was):
                    found.setdefault(was, after.behind(now))
    return found
