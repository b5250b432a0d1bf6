"""What the ops that replace a removed op may read, and what each value after stands for."""

from collections import deque
from functools import cached_property
from typing import NamedTuple

from irstep.diff.changes.diff_side import DiffSide
from irstep.diff.changes.likeness import Agreement, agreement, blob_name, data_of, scalar_type
from irstep.diff.side import UNPAIRED

_LONGEST_CHAIN = 20
_MOST_INDIRECT = 40


class Data(NamedTuple):
    """What a constant holds. Constants are merged, copied and hoisted freely, so they are known by that alone."""

    value: bytes | float | None

    @property
    def is_telling(self) -> bool:
        return isinstance(self.value, bytes) or (self.value is not None and not self.value.is_integer())


Origin = int | Data | str
"""What a value stands for: an op or argument before, a constant, or one of the two below."""
SOME_ARGUMENT = "some argument"
"""Of a function or block whose signature has changed, which does not say which argument became which."""
NO_SOURCE = "no source"


class Input(NamedTuple):
    """One value that the replacement of an op may read."""

    operands: int
    """A bit for each operand that it stands for."""
    through: tuple[int, ...]
    """The ops between it and that operand. They may have been folded away."""


class Inputs(NamedTuple):
    """All that the replacement of one op may read."""

    by_origin: dict[Origin, Input]
    operands: list[int]
    needed: int
    """A bit for each operand that a rewrite can hardly ignore."""

    def operands_of(self, data: Data) -> int:
        """Weights stand for what was made of them. A number does not: the `8` of `%x % 8` is not the remainder."""
        found = self.by_origin.get(data)
        return found.operands if found and (not found.through or isinstance(data.value, bytes)) else 0


class Origins:
    """Puts the values of both sides in the same terms, as far as that is known before any search."""

    def __init__(self, before: DiffSide, after: DiffSide) -> None:
        self.before = before
        self.after = after
        self._inputs: dict[int, Inputs] = {}
        self._chain_starts: dict[int, int] = {}
        self.read_instead = _read_instead(before, after)
        """For a removed op, the value that a surviving user reads in its place."""

    @cached_property
    def constants(self) -> set[Origin]:
        """Those before."""
        return set(map(self.of_before, filter(self.before.is_constant, self.before.program.ops)))

    def of_before(self, value: int) -> Origin:
        before = self.before
        if before.is_constant(value):
            return Data(data_of(before.program.shapes[value]))
        is_argument = not before.is_computed(value) or value in before.open_ops
        return SOME_ARGUMENT if is_argument and before.value_partners[value] == UNPAIRED else value

    def of_after(self, value: int) -> Origin | None:
        """None for the result of an added op, whose source is still to be found."""
        after = self.after
        if after.is_constant(value):
            return Data(data_of(after.program.shapes[value]))
        if (partner := after.value_partners[value]) != UNPAIRED:
            return self.of_before(self.before.behind(partner))
        return None if after.is_computed(value) else SOME_ARGUMENT

    def may_be_folded(self, op: int) -> bool:
        """Whether its users could read its only input instead, or a constant."""
        before = self.before
        if not before.program.shapes[op].results:
            return False
        has_one_input = sum(map(self._is_needed, self._operands(op))) < 2
        return has_one_input or (before.type_of(op) is not None and before.has_an_operands_type(op))

    def was_folded(self, op: int) -> bool:
        """Whether a surviving user now reads a value that was there before."""
        return op in self.read_instead and not self.after.is_unpaired(self.read_instead[op])

    def copies(self, source: int, ops: list[int]) -> dict[int, int]:
        """Where a region became straight code, as a reduction's does, the copies of its ops are known by name."""
        before, after = self.before, self.after
        if source not in before.program.parts or source in before.open_ops or any(map(after.holds_ops, ops)):
            return {}
        inner = [op for op in before.working(before.unpaired_within(source)) if not before.ends_a_region(op)]
        found = {}
        for op in ops:
            shape = after.program.shapes[op]
            alike = [
                each
                for each, own in zip(inner, before.shapes_of(inner), strict=True)
                if agreement(own, shape) is Agreement.WHOLE and scalar_type(own) == scalar_type(shape)
            ]
            if len(alike) == 1:
                found[op] = alike[0]
        return found

    def near_inputs(self, op: int) -> set[Origin]:
        """Its operands and theirs, without constants and unknown arguments. For a constant, its data."""
        before = self.before
        if before.is_constant(op):
            return {self.of_before(op)}
        operands = self._operands(op)
        further = (each for value in operands if before.is_computed(value) for each in before.reads(value)[:3])
        return {origin for origin in map(self.of_before, (*operands, *further)) if isinstance(origin, int)}

    def inputs(self, op: int) -> Inputs:
        if op not in self._inputs:
            self._inputs[op] = self._find_inputs(op)
        return self._inputs[op]

    def _find_inputs(self, op: int) -> Inputs:
        """The operands, then what those were made from, the nearest first."""
        before = self.before
        operands = self._operands(op)
        by_origin: dict[Origin, Input] = {}
        waiting = deque((value, Input(1 << position, ())) for position, value in enumerate(operands))
        while waiting and len(by_origin) < len(operands) + _MOST_INDIRECT:
            value, found = waiting.popleft()
            origin = self.of_before(value)
            if known := by_origin.get(origin):
                by_origin[origin] = known._replace(operands=known.operands | found.operands)
                continue
            by_origin[origin] = found
            if origin == value and before.is_computed(value) and self._may_look_past(found):
                further = Input(found.operands, (*found.through, value))
                waiting.extend((each, further) for each in self._made_from(value))
                if before.is_number(value) and before.is_unpaired(value):  # It may have become a new argument.
                    by_origin.setdefault(SOME_ARGUMENT, further)
        for position, value in enumerate(operands):
            if (start := self._chain_start(value)) != value:
                by_origin.setdefault(self.of_before(start), Input(1 << position, (value,)))
            if before.type_of(op) and before.is_unpaired(outer := before.program.parents[op]):
                # Once a region is inlined or bufferized, its ops read what was passed to it.
                passed = before.program.operands[outer] if self.of_before(value) == SOME_ARGUMENT else ()
                for each in map(before.behind, passed):
                    by_origin.setdefault(self.of_before(each), Input(1 << position, ()))
        needed = sum(1 << position for position, value in enumerate(operands) if self._must_be_read(value))
        return Inputs(by_origin, operands, 0 if before.program.op_of(op) in before.open_ops else needed)

    def _made_from(self, op: int) -> list[int]:
        """A tensor is not folded to one of the numbers that configure its op."""
        before = self.before
        values = before.reads(op)[:_MOST_INDIRECT]
        if before.type_of(op):
            return [each for each in values if not self._is_only_numbers(each)]
        return values

    def _is_only_numbers(self, value: int) -> bool:
        before = self.before
        values = before.reads(value) if before.is_list(value) else [value]
        return all(before.is_constant(each) and not before.type_of(each) for each in values)

    def _may_look_past(self, found: Input) -> bool:
        """Many removed ops in a row may have been folded. Patterns look past only one op that is still there."""
        return len(found.through) < _LONGEST_CHAIN and (not found.through or self.before.is_unpaired(found.through[-1]))

    def _chain_start(self, value: int) -> int:
        """Goes up through removed ops, by their first operands. Ops that lose their results all read that value.

        %1 = pen.stroke %0         ref.stroke %0
        %2 = pen.stroke %1   ->    ref.stroke %0
        """
        before = self.before
        passed = []
        while value not in self._chain_starts and before.is_unpaired(value) and value not in before.program.parts:
            first = next(filter(self._is_needed, before.reads(value)), value)
            if before.program.owner(first) >= value:
                break
            passed.append(value)
            value = first
        start = self._chain_starts.get(value, value)
        self._chain_starts.update(dict.fromkeys(passed, start))
        return start

    def _operands(self, line: int) -> list[int]:
        """A pattern reads the items of a list, and not the list. A dissolved loop also reads its own arguments."""
        before = self.before
        op = before.program.op_of(line)
        found = [op] if before.is_constant(op) or op in before.open_ops else []
        for value in before.reads(op):
            if not before.is_list(value):
                found.append(value)
            elif not self._is_only_numbers(value):
                found += before.reads(value)
        if line != op:
            found += before.reads(line - 1)
        return list(dict.fromkeys(found))

    def _must_be_read(self, value: int) -> bool:
        """A tensor that was only filled with a constant may be a constant now."""
        before = self.before
        inputs = before.reads(value) if before.is_unpaired(value) and before.type_of(value) else []
        return self._is_needed(value) and not (inputs and all(map(before.is_constant, inputs)))

    def _is_needed(self, value: int) -> bool:
        """Numbers may be built into the new ops, but weights have to be read."""
        before = self.before
        return (
            blob_name(before.program.shapes[value]) is not None
            if before.is_constant(value)
            else not before.is_label(value)
        )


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
