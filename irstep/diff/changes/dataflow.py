"""The ops of one text, and the values that they read. Bridges (the casts that a conversion adds) are seen through."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, filterfalse

from irstep.compilers.ops import ends_a_region, is_bridge, makes_a_constant, reads_only_the_shape
from irstep.diff.changes.likeness import ShapedType, is_container, shaped_type
from irstep.diff.side import MatchSide
from irstep.ir.shapes import Shape

LABEL_NAMES = (b"^", b"label")
"""As the reader names them in MLIR and in LLVM IR."""


class Dataflow:
    """What each op is, and what it reads. An op is known by its first line, and so is any of its results."""

    def __init__(self, side: MatchSide) -> None:
        self.program = program = side.program
        self.names = side.names
        self.scopes = side.scopes
        self._side = side
        bridge_names = set(filter(is_bridge, set(side.names)))
        self.bridges = {op for op in program.ops if side.names[op] in bridge_names and program.operands[op]}
        self.bridge_of = {program.operands[op][0]: op for op in self.bridges}
        self.open_ops: set[int] = set()
        """The ops whose inner ops are no part of them, but stand or fall by themselves."""
        self._not_ops = {shape for shape in set(program.shapes) if not shape.is_op}
        self._stands_for = {value: op for op, values in program.more_results.items() for value in values}
        for op in sorted(self.bridges):
            self._stands_for[op] = self.behind(program.operands[op][0])

    def behind(self, value: int) -> int:
        """The op or block argument that a value comes from."""
        return self._stands_for.get(value, value)

    def is_result(self, value: int) -> bool:
        """False for an argument, and for a name that nothing defines."""
        return 0 <= value < self.program.size

    def is_computed(self, value: int) -> bool:
        """False for an argument of a region or of a block."""
        return self.is_result(value) and self.names[value] not in LABEL_NAMES

    def holds_ops(self, op: int) -> bool:
        """False for an op that only prints its operands on further lines, between braces."""
        inside = range(op + 1, self.program.last_line(op))
        return any(b"." in self.names[line] for line in inside)

    def has_scalar_body(self, op: int) -> bool:
        """Whether its region is a formula of its arguments, as in a `linalg.generic`, and not a stretch of program."""
        inside = range(op + 1, self.program.last_line(op))
        return (
            bool(inside)
            and self.names[op + 1] in LABEL_NAMES
            and not any(line in self.program.parts for line in inside)
        )

    def is_list(self, value: int) -> bool:
        return self.is_result(value) and is_container(self.type_line(value))

    def is_shared(self, value: int) -> bool:
        """A size, or a value that is computed from no input, such as a thread's id. Any pattern may reuse it."""
        return self.is_size(value) or value in self._without_inputs

    @cached_property
    def _without_inputs(self) -> set[int]:
        found: set[int] = set()
        operands = self.program.operands
        for op in self.program.ops:
            if found.issuperset(operands[op]) and not self.type_of(op) and op not in self.program.parts:
                found.add(op)
        return found

    def is_branch_target(self, value: int, user: int) -> bool:
        return self.is_label(value) and bool(self.program.shapes[user].labels)

    @property
    def used(self) -> set[int]:
        """The values that are read. Here an op's further results do not count as the op."""
        return self._side.used

    def is_unused(self, op: int) -> bool:
        return bool(self.program.shapes[op].results) and op not in self.last_uses

    def ends_a_region(self, op: int) -> bool:
        return ends_a_region(self.names[op])

    def is_leaf(self, value: int) -> bool:
        """A constant, or another op that reads nothing."""
        program = self.program
        return 0 <= value < program.size and not program.operands[value] and value not in program.parts

    def is_constant(self, value: int) -> bool:
        return value in self._constants

    @cached_property
    def _constants(self) -> set[int]:
        names = set(filter(makes_a_constant, set(self.names)))
        return {op for op in self.program.ops if self.names[op] in names and self.is_leaf(op)}

    def is_number(self, value: int) -> bool:
        """An op that reads nothing and gives no tensor."""
        return self.is_leaf(value) and self.type_of(value) is None

    def is_size(self, value: int) -> bool:
        """Where shapes are dynamic, a tensor's sizes travel beside it from one rewrite to the next."""
        if not self.is_result(value):
            return False
        return self.program.shapes[value].text.endswith(b": index") or reads_only_the_shape(self.names[value])

    def is_label(self, value: int) -> bool:
        """A block that ops branch to. The arguments of such a block are its further results."""
        if not self.is_result(value):
            return False
        return self.names[value] in LABEL_NAMES and self.program.op_of(value) == value

    def is_function(self, op: int) -> bool:
        """Or a module, or any other op whose region is a world of its own."""
        program = self.program
        return op in program.parts and (bool(program.shapes[op].symbol) or program.parents[op] < 0)

    def continues_an_op(self, line: int) -> bool:
        """Whether it is a further line of an op that is printed on several."""
        is_no_op = self.program.shapes[line] in self._not_ops and not self.is_label(line)
        return is_no_op and self.program.parents[line] >= 0

    def working(self, ops: Iterable[int]) -> list[int]:
        """Without constants, labels and bridges. Those are shared between changes, so which one has them is chance."""
        shapes = self.program.shapes
        operands = self.program.operands
        return [
            op
            for op in ops
            if operands[op] or not makes_a_constant(self.names[op])
            if op not in self.bridges and shapes[op] not in self._not_ops
        ]

    def shapes_of(self, ops: Iterable[int]) -> tuple[Shape, ...]:
        return tuple(map(self.program.shapes.__getitem__, ops))

    def own_shapes(self, op: int) -> tuple[Shape, ...]:
        """Those of the op's first line, its entry labels and its closing lines."""
        return self.shapes_of((op, *self.program.parts.get(op, ())))

    def type_line(self, op: int) -> Shape:
        """An op with regions has its result's type on its last line."""
        return self.program.shapes[self.program.last_line(op)]

    def type_of(self, op: int) -> ShapedType | None:
        return self._types[op]

    @cached_property
    def _types(self) -> list[ShapedType | None]:
        program = self.program
        by_shape = {shape: shaped_type(shape) for shape in set(program.shapes)}
        types = list(map(by_shape.__getitem__, program.shapes))
        for op in program.parts:
            types[op] = types[program.last_line(op)]
        return types

    def has_an_operands_type(self, op: int) -> bool:
        """Whether it reads one tensor, constants aside, and gives the same type. Then it may have been folded."""
        if op in self.program.parts:
            return False
        own = self.type_of(op)
        tensors = {value for value in self.reads(op) if self.is_result(value) and self.type_of(value)}
        if len(tensors) > 1:
            tensors = set(filterfalse(self.is_constant, tensors))
        return own is None or list(map(self.type_of, tensors)) == [own]

    def reads(self, op: int) -> list[int]:
        """The operands, then what the op's regions take from outside."""
        program = self.program
        stands_for = self._stands_for
        found = [stands_for.get(value, value) for value in program.operands[op]]
        for line in self._further_lines.get(op, ()):
            found += map(self.behind, program.operands[line])
        if op in program.parts and op not in self.open_ops:
            inside = range(op, program.last_line(op) + 1)
            for line in inside[1:]:
                for operand in program.operands[line]:
                    value = stands_for.get(operand, operand)
                    if program.owner(value) not in inside:
                        found.append(value)
        return found

    @cached_property
    def _further_lines(self) -> dict[int, list[int]]:
        """For an op that prints its operands on several lines, the lines after the first."""
        found: dict[int, list[int]] = {}
        shapes = self.program.shapes
        first = previous = -1
        for line in filter(self.continues_an_op, (op for op in self.program.ops if shapes[op] in self._not_ops)):
            if line != previous + 1:
                first = line - 1
            previous = line
            if shapes[first].is_op and first not in self.program.parts:
                found.setdefault(first, []).append(line)
        return found

    def feeds(self, op: int, user: int) -> bool:
        """Whether `user` reads the op's result, or a list that holds it."""
        values = self.reads(user)
        lists = (value for value in values if self.is_result(value) and is_container(self.type_line(value)))
        return op in values or any(op in self.reads(each) for each in lists)

    def users_of(self, ops: Sequence[int]) -> dict[int, list[int]]:
        """The ops that use each of these, through bridges too."""
        users: dict[int, list[int]] = {op: [] for op in ops}
        stands_for = self._stands_for
        for line, operands in enumerate(self.program.operands if ops else ()):
            for operand in operands:
                value = stands_for.get(operand, operand)
                if value in users and line not in self.bridges:
                    users[value].append(line)
        return users

    @cached_property
    def use_counts(self) -> Counter[int]:
        """For each value, how many ops read it."""
        operands = (
            set(map(self.behind, each)) for line, each in enumerate(self.program.operands) if line not in self.bridges
        )
        return Counter(chain.from_iterable(operands))

    @cached_property
    def last_uses(self) -> dict[int, int]:
        """For each value that is used, the last line that uses it, or a list that holds it."""
        last = {value: line for line, operands in enumerate(self.program.operands) for value in operands}
        # A pattern may ask any earlier form of a value for its sizes, so that keeps a value alive only by itself.
        if queries := set(filter(reads_only_the_shape, set(self.names))):
            readers = (line for line, name in enumerate(self.names) if name not in queries)
            last.update((value, line) for line in readers for value in self.program.operands[line])
        for op, lines in self._further_lines.items():
            values = (value for line in lines for value in self.program.operands[line])
            last.update((value, op) for value in values if last[value] <= lines[-1])
        for value, origin in self._stands_for.items():
            if last.get(value, -1) > last.get(origin, -1):
                last[origin] = last[value]
        shapes = self.program.shapes
        containers = set(filter(is_container, set(shapes)))
        for op in reversed(self.program.ops) if containers else ():
            if shapes[op] in containers and op in last:
                for item in self.reads(op):
                    last[item] = max(last[item], last[op])
        return last
