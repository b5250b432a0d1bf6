"""IR as a tree of ops. It is never changed in place, so a candidate that is refused leaves nothing to undo."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from irstep.syntax.strings import symbol_names
from irstep.syntax.tokens import unquoted

MODULE = b"builtin.module"
SYMBOL_NAME = b"sym_name"
OPERAND_GROUPS = (b"operandSegmentSizes", b"operand_segment_sizes")
"""Both spellings of the attribute that divides an op's operands into groups."""

Attributes = Mapping[bytes, bytes]
"""Each value as it is printed. A unit attribute has an empty one."""
_NONE: Attributes = {}


@dataclass(eq=False, slots=True)
class Value:
    """A result or a block argument. It gets a name only when it is printed."""

    type: bytes
    is_given: bool = False
    """Whether the input already had it as an argument of a function."""


class Block(NamedTuple):
    """A list of ops, and the values that it receives."""

    label: bytes
    arguments: tuple[Value, ...]
    ops: tuple["Op", ...]


Region = tuple[Block, ...]


class Op(NamedTuple):
    """An op with all that is inside it."""

    key: int
    """Identifies the op in every candidate that still has it."""
    name: bytes
    results: tuple[Value, ...] = ()
    operands: tuple[Value, ...] = ()
    successors: tuple[bytes, ...] = ()
    properties: Attributes = _NONE
    regions: tuple[Region, ...] = ()
    attributes: Attributes = _NONE
    location: bytes = b""

    @property
    def blocks(self) -> list[Block]:
        return [block for region in self.regions for block in region]

    @property
    def children(self) -> list["Op"]:
        return [op for block in self.blocks for op in block.ops]

    @property
    def all_attributes(self) -> Attributes:
        """MLIR before 17 has no properties, and prints all of them as attributes."""
        return {**self.properties, **self.attributes}

    @property
    def symbol(self) -> bytes | None:
        name = self.get(SYMBOL_NAME)
        return None if name is None else unquoted(name)

    def get(self, name: bytes) -> bytes | None:
        return self.properties.get(name, self.attributes.get(name))

    def with_attribute(self, name: bytes, value: bytes) -> "Op":
        if name in self.properties:
            return self._replace(properties={**self.properties, name: value})
        return self._replace(attributes={**self.attributes, name: value})

    def without_attributes(self, *names: bytes) -> "Op":
        return self._replace(
            properties={name: value for name, value in self.properties.items() if name not in names},
            attributes={name: value for name, value in self.attributes.items() if name not in names},
        )

    def with_blocks(self, change: Callable[[Block], Block]) -> "Op":
        return self._replace(regions=tuple(tuple(map(change, region)) for region in self.regions))

    def symbols_used(self) -> Iterator[tuple[bytes, bytes]]:
        """Each symbol that the op itself refers to, after the name of the attribute that does so."""
        for attribute, value in self.all_attributes.items():
            if b"@" in value:
                yield from ((attribute, symbol) for symbol in symbol_names(value))


def walk(root: Op) -> Iterator[Op]:
    """The op and all that are inside it, in the order in which they are printed."""
    pending = [root]
    while pending:
        op = pending.pop()
        yield op
        if op.regions:
            pending += reversed(op.children)


def find(root: Op, key: int | None) -> Op | None:
    return next((op for op in walk(root) if op.key == key), None)


def replace_ops(root: Op, replacements: Callable[[Op], Iterable[Op]]) -> Op:
    """Puts any number of ops in the place of each op inside the root, the innermost first."""

    def in_block(block: Block) -> Block:
        ops: list[Op] = []
        for op in block.ops:
            ops += replacements(replace_ops(op, replacements))
        return block._replace(ops=tuple(ops))

    return root.with_blocks(in_block) if root.regions else root


def change_ops(root: Op, change: Callable[[Op], Op]) -> Op:
    """Changes every op, the innermost first and the root last."""
    return change(replace_ops(root, lambda op: [change(op)]))


def replace_uses(root: Op, replacements: Mapping[Value, Value]) -> Op:
    """A replacement may itself be replaced."""

    def final(value: Value) -> Value:
        for _ in replacements:  # Bounded, since values of a graph region can form a circle.
            if value not in replacements:
                break
            value = replacements[value]
        return value

    def change(op: Op) -> Op:
        if replacements.keys().isdisjoint(op.operands):
            return op
        return op._replace(operands=tuple(map(final, op.operands)))

    return change_ops(root, change) if replacements else root


def used_values(root: Op) -> set[Value]:
    return {value for op in walk(root) for value in op.operands}


def defined_values(root: Op) -> set[Value]:
    defined: set[Value] = set()
    for op in walk(root):
        defined.update(op.results)
        for block in op.blocks:
            defined.update(block.arguments)
    return defined


def lost_values(root: Op) -> list[Value]:
    """Those that are used inside the op and not defined there, in the order of their first use."""
    defined = defined_values(root)
    uses = (value for op in walk(root) for value in op.operands)
    return list(dict.fromkeys(value for value in uses if value not in defined))


def terminator(parent: Op, block: Block) -> Op | None:
    """Generic form does not mark terminators, so this takes any last op that looks like one."""
    if not block.ops or parent.name == MODULE:
        return None
    last = block.ops[-1]
    if last.successors:
        return last
    return None if last.results or last.symbol is not None else last


def with_operands(op: Op, operands: Iterable[Value], group_of: int) -> Op:
    """Gives an op more or fewer operands. `group_of` is the index of one in the group that changes in size."""
    changed = op._replace(operands=tuple(operands))
    for name in OPERAND_GROUPS:
        if groups := op.get(name):
            sizes = [int(size) for size in groups.partition(b":")[2].rstrip(b">").split(b",")]
            group = next((index for index in range(len(sizes)) if sum(sizes[: index + 1]) > group_of), 0)
            sizes[group] += len(changed.operands) - len(op.operands)
            changed = changed.with_attribute(name, b"array<i32: %s>" % b", ".join(b"%d" % size for size in sizes))
    return changed


def types_of(values: Iterable[Value]) -> list[bytes]:
    return [value.type for value in values]
