"""One side of a diff: its ops, their dataflow, and what each is paired with on the other side."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import chain, filterfalse

from irstep.ir.reader import Program

UNPAIRED = -1
_SMALL_REGION = 120
_LONGEST_CHAIN = 10


class Partners(dict[int, int]):
    def __missing__(self, value: int) -> int:
        """A name that nothing defines stands for itself."""
        return min(value, UNPAIRED)


class Side:
    def __init__(self, program: Program, names: list[bytes], forms: list[Hashable], is_generic: bool) -> None:
        self.program = program
        self.is_generic = is_generic
        self.names = names
        self.forms = forms
        """What must be equal for two lines to look alike: their shape, or less if the sides are printed differently."""
        self.partners = Partners()
        """For lines and values alike."""
        self.scopes = [b""] * program.size
        """The symbol of the function around each line."""
        self.definitions = [op for op in program.parts if program.shapes[op].symbol]
        for op in self.definitions:
            last = program.last_line(op)
            self.scopes[op + 1 : last + 1] = [program.shapes[op].symbol] * (last - op)
        self.looks = list(forms)
        """A line's form; for an op with a small region, that of the region too."""
        self.small: dict[int, int] = {}
        for op, parts in program.parts.items():
            if parts and parts[-1] - op < _SMALL_REGION:
                self.looks[op], self.small[op] = hash(tuple(forms[op : parts[-1] + 1])), parts[-1]
        self._unpaired = program.ops

    def unpaired(self) -> list[int]:
        partners = self.partners
        self._unpaired = [op for op in self._unpaired if op not in partners]
        return self._unpaired

    def release(self, op: int) -> None:
        program = self.program
        for value in (op, *program.more_results.get(op, ())):
            self.partners.pop(value, None)
        self._unpaired = program.ops

    def outermost(self, ops: list[int]) -> list[int]:
        """Leaves out the ops inside small regions, which are paired with their region where it is unchanged."""
        small, parents = self.small, self.program.parents
        return [op for op in ops if parents[op] not in small or parents[op] in self.partners]

    def frontier(self) -> list[int]:
        """The paired ops with an operand, or a last inner op, that is not paired."""
        partners, program = self.partners, self.program
        is_paired = partners.__contains__
        return [
            op
            for op, operands in enumerate(program.operands)
            if operands and op in partners and not all(map(is_paired, operands))
        ] + [op for op, parts in program.parts.items() if parts and op in partners and parts[-1] - 1 not in partners]

    @cached_property
    def used(self) -> set[int]:
        return set(chain.from_iterable(self.program.operands))

    def is_leaf(self, op: int) -> bool:
        return not self.program.operands[op] and op not in self.program.parts

    def terminator(self, op: int) -> int | None:
        program = self.program
        last = program.last_line(op) - 1
        return last if last > op and program.parents[last] == op and not program.shapes[last].role else None

    def producers(self, value: int, far: bool) -> Iterator[int]:
        """The op that defines a value, then those behind it: through casts, into regions and out of them.

        With `far`, also through ops that have several operands, by the first.
        """
        program = self.program
        for _ in range(_LONGEST_CHAIN):
            if value < 0:
                return
            line = program.owner(value)
            op = program.op_of(line) if value >= program.size else line
            operands = program.operands[op]
            arguments = program.arguments.get(op, ())
            if value in arguments:
                index = arguments.index(value) - len(arguments)
                if -index > len(operands):
                    return
                value = operands[index]
                continue
            yield op
            if op in self.partners:
                return
            terminator = self.terminator(op) if op in program.parts else None
            if terminator is not None and program.operands[terminator]:
                operands = program.operands[terminator]
            if len(operands) > 1:
                operands = tuple(filterfalse(self._is_constant, operands)) or operands
            if not operands or (len(operands) > 1 and not far):
                return
            value = operands[0]

    def _is_constant(self, value: int) -> bool:
        """A constant or a cast of one: `x * 1` hands on `x` just as a cast does."""
        operands, size = self.program.operands, self.program.size
        if 0 <= value < size and len(operands[value]) == 1:
            value = operands[value][0]
        return 0 <= value < size and not operands[value]
