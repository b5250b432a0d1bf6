"""One side of a diff: its ops, their dataflow, and what each is paired with on the other side."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import chain, compress, filterfalse, islice
from operator import not_

from irstep.compilers.ops import makes_a_constant
from irstep.ir.reader import ParsedIr
from irstep.ir.shapes import OP

UNPAIRED = -1
_MOST_LINES_IN_A_SMALL_REGION = 120
_LONGEST_CHAIN = 10


class Reach(Enum):
    """How far back to search for the ops behind a value."""

    CASTS = auto()
    """Through ops that have one operand, not counting constants."""
    FIRST_OPERANDS = auto()
    """Through any op, by its first operand."""


class Partners(dict[int, int]):
    """For each paired line or value, the one on the other side."""

    def __missing__(self, value: int) -> int:
        """A name that nothing defines stands for itself."""
        return value if value < UNPAIRED else UNPAIRED


class MatchSide:
    """A program, and what the matcher needs to know of it."""

    def __init__(self, program: ParsedIr, names: list[bytes], line_keys: list[Hashable], is_generic: bool) -> None:
        self.program = program
        self.is_generic = is_generic
        self.names = names
        """The name of the op on each line."""
        self.line_keys = line_keys
        """What must be equal for two lines to look alike: most of their text, or less if the sides differ in form."""
        self.partners = Partners()
        self.scopes = _enclosing_symbols(program)
        """The symbol of the function around each line."""
        # Pairs are rarely undone, so each search for what is left starts from the last one's result.
        self._maybe_unpaired = program.ops
        self._pairs_at_last_search: int | None = None
        self._maybe_waiting: list[int] | None = None
        """The lines that may have an operand without a partner. None if any may."""

    @cached_property
    def small_regions(self) -> dict[int, int]:
        """For each op whose regions are small, its last line."""
        ops = self.program.parts.items()
        return {op: parts[-1] for op, parts in ops if parts and parts[-1] - op < _MOST_LINES_IN_A_SMALL_REGION}

    @cached_property
    def signatures(self) -> list[Hashable]:
        """What must be equal for two ops to look alike: the line's key, with those of its regions if they are small."""
        signatures = list(self.line_keys)
        for op, last_line in self.small_regions.items():
            signatures[op] = hash(tuple(self.line_keys[op : last_line + 1]))
        return signatures

    def unpaired(self) -> list[int]:
        """The ops that have no partner, in order."""
        if self._pairs_at_last_search != len(self.partners):
            self._pairs_at_last_search = len(self.partners)
            self._maybe_unpaired = list(filterfalse(self.partners.__contains__, self._maybe_unpaired))
        return self._maybe_unpaired

    def release(self, op: int) -> None:
        """Forgets the partners of an op and its results."""
        for value in (op, *self.program.more_results.get(op, ())):
            self.partners.pop(value, None)
        self._maybe_unpaired = self.program.ops
        self._pairs_at_last_search = None
        self._maybe_waiting = None

    def outermost(self, ops: list[int]) -> list[int]:
        """Leaves out the ops inside small regions, which are paired with their region where it is unchanged."""
        parents = self.program.parents
        return [op for op in ops if parents[op] not in self.small_regions or parents[op] in self.partners]

    def frontier(self) -> list[int]:
        """The paired ops with an operand, or a last inner op, that is not paired."""
        is_paired = self.partners.__contains__
        lines = self._maybe_waiting
        if lines is None:
            lines = list(compress(range(self.program.size), self.program.operands))
        operands = list(map(self.program.operands.__getitem__, lines))
        unpaired_values = set(filterfalse(is_paired, chain.from_iterable(operands)))
        is_waiting = map(not_, map(unpaired_values.isdisjoint, operands))
        self._maybe_waiting = list(compress(lines, is_waiting))
        holders = [op for op, parts in self.program.parts.items() if parts and not is_paired(parts[-1] - 1)]
        return list(filter(is_paired, [*self._maybe_waiting, *holders]))

    @cached_property
    def used(self) -> set[int]:
        """The values that have a user."""
        return set(chain.from_iterable(self.program.operands))

    def is_leaf(self, op: int) -> bool:
        """Constants and the like: ops with no operand and no region."""
        return not self.program.operands[op] and op not in self.program.parts

    def is_constant(self, value: int) -> bool:
        return 0 <= value < self.program.size and self.is_leaf(value) and makes_a_constant(self.names[value])

    def terminator(self, op: int) -> int | None:
        """The last op in the last region of `op`, if it takes one line and is no declaration."""
        program = self.program
        last = program.last_line(op) - 1
        if last <= op or program.parents[last] != op:
            return None
        shape = program.shapes[last]
        return last if shape.role == OP and not shape.opens and not shape.symbol else None

    def producers(self, value: int, reach: Reach) -> Iterator[int]:
        """The op that defines a value, then those behind it, into regions and out of them, up to a paired one."""
        program = self.program
        for _ in range(_LONGEST_CHAIN):
            if value < 0:
                return
            op = value if value < program.size else program.op_of(program.owner(value))
            if value >= program.size and value not in program.more_results.get(op, ()):
                inputs = self._initial_value(op, value)
            else:
                yield op
                if op in self.partners:
                    return
                inputs = self._inputs(op)
            if not inputs or (len(inputs) > 1 and reach is Reach.CASTS):
                return
            value = inputs[0]

    def _initial_value(self, op: int, argument: int) -> tuple[int, ...]:
        """The operand that a region's argument starts as, if any. A loop's last operands go with its last arguments."""
        arguments = self.program.arguments.get(op, [])
        operands = self.program.operands[op]
        from_the_end = len(arguments) - bisect_left(arguments, argument)
        return (operands[-from_the_end],) if 0 < from_the_end <= len(operands) else ()

    def _inputs(self, op: int) -> tuple[int, ...]:
        """What the op's result is made of: what its region yields, or else its operands. Constants count only alone."""
        operands = self.program.operands
        inputs = operands[op]
        terminator = self.terminator(op) if op in self.program.parts else None
        if terminator is not None and operands[terminator]:
            inputs = operands[terminator]
        if len(inputs) < 2:
            return inputs
        # Two are enough to tell a cast from any other op, and an op may have thousands.
        return tuple(islice(filterfalse(self._is_leaf_or_its_cast, inputs), 2)) or inputs

    def _is_leaf_or_its_cast(self, value: int) -> bool:
        """A constant or a cast of one: `x * 1` hands on `x` just as a cast does."""
        operands = self.program.operands
        size = self.program.size
        if 0 <= value < size and len(operands[value]) == 1:
            value = operands[value][0]
        return 0 <= value < size and not operands[value]


def _enclosing_symbols(program: ParsedIr) -> list[bytes]:
    symbols = [b""] * program.size
    for op in program.parts:
        if symbol := program.shapes[op].symbol:
            last = program.last_line(op)
            symbols[op + 1 : last + 1] = [symbol] * (last - op)
    return symbols
