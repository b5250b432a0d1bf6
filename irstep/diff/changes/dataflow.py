"""One side of a diff as dataflow. Bridges (the casts that a conversion adds) are seen through."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate, compress, groupby

from irstep.compilers.ops import ends_a_region, is_bridge, makes_a_constant
from irstep.diff.changes.likeness import ShapedType, is_container, shaped_type
from irstep.diff.result import ADDED, CHANGED, MOVED, MOVED_AND_CHANGED, REMOVED, SAME, SPELLING
from irstep.diff.side import Side
from irstep.ir.shapes import Shape

_LABEL_NAMES = (b"^", b"label")
"""As the reader names them in MLIR and in LLVM IR."""
_IN_LINE = bytes(kind in (SAME, CHANGED) for kind in range(256))
_DIFFERS = bytes(kind not in (SAME, SPELLING) for kind in range(256))


class Dataflow:
    """The ops of one side, and the values that they read. An op is its first line, and so is any of its results."""

    def __init__(self, side: Side, kinds: bytes, partners: Sequence[int]) -> None:
        self.program = program = side.program
        self.names = side.names
        self.scopes = side.scopes
        self.kinds = kinds
        self.partners = partners
        self.value_partners = side.partners
        bridge_names = set(filter(is_bridge, set(side.names)))
        self.bridges = {op for op in program.ops if side.names[op] in bridge_names and program.operands[op]}
        self._stands_for = {value: op for op, values in program.more_results.items() for value in values}
        for op in sorted(self.bridges):
            self._stands_for[op] = self.behind(program.operands[op][0])
        self.unpaired = [op for op in program.ops if kinds[op] in (ADDED, REMOVED)]
        self._not_ops = {shape for shape in set(program.shapes) if not shape.is_op}
        self.open_ops: set[int] = set()
        """The unpaired ops whose inner ops are no part of them, but stand or fall by themselves."""

    def behind(self, value: int) -> int:
        """The op or block argument that a value comes from."""
        return self._stands_for.get(value, value)

    def is_unpaired(self, line: int) -> bool:
        return 0 <= line < self.program.size and self.kinds[line] in (ADDED, REMOVED)

    def is_leaf(self, value: int) -> bool:
        """A constant, or another op that reads nothing."""
        program = self.program
        return 0 <= value < program.size and not program.operands[value] and value not in program.parts

    def is_size(self, value: int) -> bool:
        """Where shapes are dynamic, a tensor's sizes travel beside it from one rewrite to the next."""
        return self.is_result(value) and self.program.shapes[value].text.endswith(b": index")

    def is_label(self, value: int) -> bool:
        """A block that ops branch to. The arguments of such a block are its further results."""
        if not self.is_result(value):
            return False
        return self.names[value] in _LABEL_NAMES and self.program.op_of(value) == value

    def continues_an_op(self, line: int) -> bool:
        """Whether it is a further line of an op that is printed on several."""
        is_no_op = self.program.shapes[line] in self._not_ops and not self.is_label(line)
        return is_no_op and self.program.parents[line] >= 0

    def survivors_inside(self, op: int) -> list[int]:
        """The paired ops in its regions that do some work, without those inside them."""
        found: list[int] = []
        for line in range(op + 1, self.program.last_line(op)):
            is_outermost = not found or line > self.program.last_line(found[-1])
            if (
                self.partners[line] >= 0
                and is_outermost
                and self.working([line])
                and not ends_a_region(self.names[line])
            ):
                found.append(line)
        return found

    def is_constant(self, value: int) -> bool:
        return self.is_leaf(value) and makes_a_constant(self.names[value])

    def is_number(self, value: int) -> bool:
        """A constant that is no tensor."""
        return self.is_leaf(value) and self.type_of(value) is None

    def is_function(self, op: int) -> bool:
        """Or a module, or any other op whose region is a world of its own."""
        program = self.program
        return op in program.parts and (bool(program.shapes[op].symbol) or program.parents[op] < 0)

    def type_line(self, op: int) -> Shape:
        """An op with regions has its result's type on its last line."""
        return self.program.shapes[self.program.last_line(op)]

    def shapes_of(self, ops: Iterable[int]) -> tuple[Shape, ...]:
        return tuple(map(self.program.shapes.__getitem__, ops))

    def own_shapes(self, op: int) -> tuple[Shape, ...]:
        """Those of the op's first line, its entry labels and its closing lines."""
        return self.shapes_of((op, *self.program.parts.get(op, ())))

    def is_moved(self, line: int) -> bool:
        return line >= 0 and self.kinds[line] in (MOVED, MOVED_AND_CHANGED)

    def is_shared_constant(self, op: int, users: list[int]) -> bool:
        """One that stands apart from its users, as at the top of a function."""
        if not users or not self.is_constant(op):
            return False
        return self.gaps[users[-1]] > self.gaps[op] + 1

    def differing_lines(self) -> list[int]:
        return list(compress(range(len(self.kinds)), self.kinds.translate(_DIFFERS)))

    def differing_survivors(self) -> set[int]:
        """The paired ops with a line that differs."""
        program = self.program
        lines = set(self.differing_lines()).difference(self.unpaired)
        return {op for op in map(program.op_of, lines) if self.partners[op] >= 0}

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

    def is_result(self, value: int) -> bool:
        """False for an argument, and for a name that nothing defines."""
        return 0 <= value < self.program.size

    def has_an_operands_type(self, op: int) -> bool:
        """Then it may have been folded to that operand."""
        if op in self.program.parts:
            return False
        own = self.type_of(op)
        return own is None or any(self.is_result(value) and self.type_of(value) == own for value in self.reads(op))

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

    def reads(self, op: int) -> list[int]:
        """The operands, then what the op's regions take from outside."""
        program = self.program
        stands_for = self._stands_for
        found = [stands_for.get(value, value) for value in program.operands[op]]
        if op in program.parts and op not in self.open_ops:
            inside = range(op, program.last_line(op) + 1)
            for line in inside[1:]:
                for operand in program.operands[line]:
                    value = stands_for.get(operand, operand)
                    if program.owner(value) not in inside:
                        found.append(value)
        return found

    @cached_property
    def last_uses(self) -> dict[int, int]:
        """For each value that is used, the last line that uses it, or a list that holds it."""
        last = {value: line for line, operands in enumerate(self.program.operands) for value in operands}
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

    @cached_property
    def gaps(self) -> list[int]:
        """For each line, how many lines up to it stayed in place. Ops with the same number stand in the same gap."""
        borders = bytearray(self.kinds.translate(_IN_LINE))
        for line in compress(range(len(borders)), borders):
            # Of several equal constants or labels any may have been paired, so where one stands says little.
            is_number = self.is_constant(line) and not self.type_of(line)
            if self.kinds[line] == SAME and (is_number or self.is_label(line)):
                borders[line] = False
        return list(accumulate(borders))

    def gap_of(self, line: int) -> tuple[int, bytes]:
        """The same for the lines of both sides that stand in one gap. Two rewritten functions never share one."""
        scope = self.scopes[line]
        return self.gaps[line], scope if scope in self._rewritten_symbols else b""

    @cached_property
    def _rewritten_symbols(self) -> set[bytes]:
        return {self.program.shapes[op].symbol for op in self.open_ops} - {b""}

    def outer_op(self, op: int) -> int | None:
        """The unpaired op that this one is a part of."""
        parent = self.program.parents[op]
        return parent if self.is_unpaired(parent) and parent not in self.open_ops else None

    def outermost_unpaired(self) -> list[int]:
        parents = self.program.parents
        holders = set(filter(self.is_unpaired, self.program.parts)) - self.open_ops
        return [op for op in self.unpaired if parents[op] not in holders]

    def by_gap(self, ops: Iterable[int]) -> dict[Hashable, list[int]]:
        """Those that a run may hold or stand for, by the gap that they are in."""
        shapes = self.program.shapes
        skipped = self._outside_runs
        kept = (op for op in ops if op not in skipped and shapes[op] not in self._not_ops and not shapes[op].symbol)
        key = self.gap_of if self._rewritten_symbols else self.gaps.__getitem__
        found: dict[Hashable, list[int]] = {}
        for _, neighbours in groupby(kept, key):
            first, *rest = neighbours
            found.setdefault(self.gap_of(first), []).extend((first, *rest))
        return found

    @cached_property
    def _outside_runs(self) -> set[int]:
        last_ops = (line - 1 for op in self.open_ops for line in self.program.parts.get(op, ()))
        labels = (op for op in self.unpaired if self.names[op] in _LABEL_NAMES)
        return self.bridges.union(
            labels, filter(self.is_function, self.program.parts), filter(self.is_end_of_dissolved, last_ops)
        )

    def is_end_of_dissolved(self, op: int) -> bool:
        parent = self.program.parents[op]
        return parent in self.open_ops and not self.is_function(parent) and ends_a_region(self.names[op])

    def unpaired_inside(self, op: int) -> list[int]:
        """Those directly in its regions."""
        start = bisect_right(self.unpaired, op)
        stop = bisect_right(self.unpaired, self.program.last_line(op))
        return [inner for inner in self.unpaired[start:stop] if self.program.parents[inner] == op]

    def outermost(self, op: int) -> int:
        """The outermost op that this one is a part of: see `outer_op`."""
        while (outer := self.outer_op(op)) is not None:
            op = outer
        return op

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
