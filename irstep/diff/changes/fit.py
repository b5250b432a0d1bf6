"""How well some added ops stand for one removed op, as a cost.

The true expansion of an op reads what that op read, and leaves its values to the ops that used that op.
"""

from collections.abc import Callable, Sequence
from math import log

from irstep.diff.changes import costs
from irstep.diff.changes.added import Ending
from irstep.diff.changes.inputs import NO_SOURCE, SOME_ARGUMENT, Data, Origin, Origins
from irstep.diff.changes.likeness import Agreement, agreement, result_count, scalar_type

_MOST_CHARGED = 3
"""Further faults of one kind add nothing. One expansion that is odd must not derail the rest."""
_SLACK = 3
"""How many times longer than expected a value may live for free. Expansions differ much in length."""


class Removed:
    """A removed op, and what its expansion should look like."""

    def __init__(self, line: int, origins: Origins, lifetime: float, room: float) -> None:
        """`line` may be the closing line of an op whose region was dissolved. A loop's end becomes ops too.

        `lifetime` is how many added ops further on the last use of its expansion's value should be.
        `room` is the share of the gap's removed ops that can have become anything.
        """
        self._room = room
        self._before = before = origins.before
        self._after = origins.after
        self._origins = origins
        self.op = op = before.program.op_of(line)
        self.origin = origins.of_before(op)
        self.name = before.names[line]
        self.inputs = origins.inputs(line)
        self.lifetime = lifetime
        self.is_constant = before.is_constant(op)
        self.is_dissolved = op in before.open_ops
        self.is_an_end = line != op
        self.starts_a_block = before.is_label(line - 1)
        self.type = before.type_of(op)
        results = (op, *before.program.more_results.get(op, ()))
        self.has_unused_result = not before.used.issuperset(results)
        self.keeps_its_type = self.type is not None and before.has_an_operands_type(op)
        self._shape = before.program.shapes[op]
        self._scalar_type = scalar_type(before.type_line(op))
        self._results = 0 if self.is_dissolved else result_count(self._shape)
        self._feeds_its_body = self.is_dissolved and before.has_scalar_body(op)
        """Then its values stand for its region's arguments, as the reads of a vectorized `linalg.generic` do."""
        self._most_unread = 1 if before.holds_ops(op) else _MOST_CHARGED
        """What a region reads may well be folded along with the op that reads it."""
        self._uses = before.use_counts[op]
        operands = enumerate(self.inputs.operands)
        self.leaf_operands = [
            (1 << at, value) for at, value in operands if before.is_leaf(value) and self.inputs.needed >> at & 1
        ]
        """The operands that read nothing themselves, each with its bit."""
        end = before.program.last_line(op)
        read_last_here = {value for value in self.inputs.operands if before.last_uses.get(value, 0) <= end}
        self.dying_operands = set() if self.is_dissolved else read_last_here

    def agreement(self, added: int) -> Agreement:
        """With an added op, or with any op inside it."""
        program = self._after.program
        if added not in program.parts:
            return agreement(self._shape, program.shapes[added])
        return max(agreement(self._shape, shape) for shape in program.shapes[added : program.last_line(added) + 1])

    def constant_cost(self, data: Data, is_computed: Callable[[int], bool]) -> float:
        found = self.inputs.by_origin.get(data)
        if found and not any(map(is_computed, found.through)):
            return costs.READS_ITS_CONSTANT if not found.through and data.value is not None else 0.0
        return costs.STRAY_CONSTANT if data.is_telling and data in self._origins.constants else 0.0

    def read_cost(
        self, origin: Origin, is_shared: bool, unread: int, is_computed: Callable[[int], bool], above: Origin | None
    ) -> tuple[float, int]:
        """The cost of reading a value, and the bits of the operands that it stands for.

        `unread` has a bit for each operand that is still to be read, and `above` is the source of the expansion above.
        """
        found = self.inputs.by_origin.get(SOME_ARGUMENT if origin == NO_SOURCE else origin)
        if origin == NO_SOURCE:
            return 0.0, found.operands if found else 0
        if not found:
            return (costs.READS_A_SHARED_VALUE, 0) if is_shared else self._stray(unread, is_computed)
        if len(found.through) == 1 and self._is_size_of(origin, found.through[0]):
            return 0.0, 0
        if any(map(is_computed, found.through)):
            return costs.LOOKS_THROUGH, found.operands
        is_far_operand = found.operands & unread and not found.through and origin not in (above, SOME_ARGUMENT)
        return costs.READS_A_FAR_OPERAND if is_far_operand else 0.0, found.operands

    def could_read(self, value: int) -> bool:
        """Whether a value after has the tensor type of the removed op's first operand."""
        found = self._after.type_of(value) if self._after.is_result(value) else None
        operands = filter(self._before.is_result, self.inputs.operands[:1])
        return found is not None and found in map(self._before.type_of, operands)

    def _is_size_of(self, origin: Origin, operand: int) -> bool:
        """`%n` is that of `memref.alloc(%n)`, and a loop over the buffer needs it."""
        before = self._before
        return isinstance(origin, int) and before.is_size(origin) and before.type_of(operand) is not None

    def _stray(self, unread: int, is_computed: Callable[[int], bool]) -> tuple[float, int]:
        for position, operand in enumerate(self.inputs.operands[:_MOST_CHARGED]):
            if unread >> position & 1 and self._before.is_computed(operand) and not is_computed(operand):
                return costs.READS_FOR_A_LOST_OPERAND, 1 << position
        return costs.STRAY_READ, 0

    def end_cost(self, ending: Ending, unread: int) -> float:
        cost = costs.UNREAD_OPERAND * min(unread.bit_count(), self._most_unread)
        if self._feeds_its_body and ending.values:
            return cost + (costs.EXTRA_RESULT if ending.kinds > len(self.inputs.operands) else 0.0)
        if ending.kinds > self._results:
            cost += costs.EXTRA_RESULT * min(ending.kinds - self._results, _MOST_CHARGED)
        last = self._after.program.shapes[ending.last]
        if bool(last.labels) != bool(self._shape.labels) and not self.is_dissolved:
            cost += costs.BRANCHES_DIFFER
        if not self._results:
            return cost + (costs.UNWANTED_RESULT if last.results else 0.0)
        if not ending.values and not last.results:
            # One that keeps its operand's type may hand that on, as a check does.
            return cost + (0.0 if self.keeps_its_type else costs.LOST_RESULT)
        if not ending.values:
            return cost + self._unread_result_cost(ending.last)
        if not self._uses:
            return cost + costs.UNWANTED_RESULT
        return cost + self._values_cost(ending) + self._users_cost(ending)

    def _unread_result_cost(self, last: int) -> float:
        if not self._uses:
            return self._type_cost(last)
        has_one_removed_user = self._uses == 1 and self._before.is_unpaired(self._before.last_uses[self.op])
        if has_one_removed_user and self._results == 1:
            return self._type_cost(last)  # That user was rewritten too, and may no longer need the result.
        return costs.NO_RESULT

    def _values_cost(self, ending: Ending) -> float:
        values = ending.values
        cost = 0.0
        if values[-1] != ending.last and not (self.has_unused_result and self._after.is_unused(ending.last)):
            has_result = self._after.program.shapes[ending.last].results
            cost += costs.GOES_ON_PAST_ITS_RESULT if has_result else costs.ENDS_IN_AN_EFFECT
        if self._is_split_into(values):
            return cost + costs.SAME_TYPE
        if len(values) > self._results:
            cost += costs.SCATTERED_RESULT
        return cost + self._type_cost(values[-1])

    def _is_split_into(self, values: Sequence[int]) -> bool:
        """As a `vector<8x4xf32>` is into eight `vector<4xf32>`."""
        if len(values) < 2 or not self.type:
            return False
        whole, *others = {value for each in values for value in self._after.reads(each)} or {-1}
        if not others and self._after.is_result(whole) and self._after.type_of(whole) == self.type:
            return False  # The result was there in one piece. It is the next op that takes it apart.
        part = self._after.type_of(values[-1])
        return self.type.size == len(values) * (part.size if part else 1)

    def _type_cost(self, value: int) -> float:
        after = self._after
        value = after.bridge_of.get(value, value)
        found = after.type_of(value)
        if not self.type or not found:
            found_scalar = scalar_type(after.type_line(value))
            if (self.type and found_scalar) or (found and self._scalar_type):
                return costs.SCALAR_FOR_A_TENSOR
            return costs.SAME_TYPE if found_scalar and found_scalar == self._scalar_type else 0.0
        cost = costs.OTHER_DIMENSIONS if found.dimensions != self.type.dimensions else 0.0
        if found.element != self.type.element and self._results == 1:
            cost += costs.OTHER_ELEMENT
        return cost or costs.SAME_TYPE

    def _users_cost(self, ending: Ending) -> float:
        cost = costs.FEWER_USERS * self._room if ending.uses < self._uses else 0.0
        if ending.uses > self._uses and self.has_unused_result:
            has_several_results = any(result_count(shape) > 1 for shape in self._after.shapes_of(ending.values))
            cost += costs.READS_AN_UNUSED_RESULT if has_several_results else 0.0
        if (excess := ending.life / (self.lifetime * _SLACK)) > 1:
            cost += costs.LONG_LIVED * min(log(excess), 2)
        for user in ending.users:
            if user != self.op and self.origin not in self._origins.inputs(user).by_origin:
                cost += costs.FEEDS_A_STRANGER
        read_instead = self._origins.read_instead.get(self.op)
        if read_instead is not None and read_instead not in ending.values:
            cost += costs.NOT_WHAT_USERS_READ
        return cost
