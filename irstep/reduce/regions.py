"""Edits of the ops that hold regions: loops, conditionals and functions."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from irstep.reduce.functions import is_function
from irstep.reduce.removal import tidied
from irstep.reduce.tree import (
    MODULE,
    Block,
    Op,
    Value,
    change_ops,
    replace_ops,
    replace_uses,
    terminator,
    types_of,
    used_values,
    walk,
    with_operands,
)


class RegionOf(NamedTuple):
    """One region of an op."""

    key: int
    number: int


def hoistable_regions(root: Op) -> list[RegionOf]:
    regions = []
    for op in walk(root):
        if op.name != MODULE and not is_function(op):
            regions += [RegionOf(op.key, number) for number, region in enumerate(op.regions) if len(region) == 1]
    return regions


def hoist(root: Op, regions: Collection[RegionOf]) -> Op:
    """Puts the ops of each region in the place of the op that holds it, as if the region ran once."""
    chosen = dict(regions)
    replacements: dict[Value, Value] = {}

    def body_in_place(op: Op) -> tuple[Op, ...]:
        if op.key not in chosen:
            return (op,)
        [block] = op.regions[chosen[op.key]]
        replacements.update(_paired_from_the_end(block.arguments, op.operands))
        last = terminator(op, block)
        if not last:
            return block.ops
        replacements.update(_paired_from_the_end(op.results, last.operands))
        return block.ops[:-1]

    hoisted = replace_ops(root, body_in_place)
    return tidied(replace_uses(hoisted, replacements), used_values(root))


def optional_regions(root: Op) -> list[RegionOf]:
    """Those that an op may do without: the body of a symbol, or a later region such as `else`."""
    regions = []
    for op in walk(root):
        if op.name != MODULE:
            numbers = (number for number, region in enumerate(op.regions) if region)
            regions += [RegionOf(op.key, number) for number in numbers if number or op.symbol is not None]
    return regions


def remove_regions(root: Op, regions: Collection[RegionOf]) -> Op:
    chosen = set(regions)

    def change(op: Op) -> Op:
        if op.symbol is not None and (op.key, 0) in chosen:
            op = op.with_attribute(b"sym_visibility", b'"private"')  # A declaration cannot be public.
        kept = (() if (op.key, number) in chosen else region for number, region in enumerate(op.regions))
        return op._replace(regions=tuple(kept))

    return tidied(change_ops(root, change), used_values(root))


def carried_values(root: Op) -> list[Value]:
    """The results that come straight from the terminators of their op's regions."""
    return [result for op in walk(root) if _carries_its_results(op) for result in op.results]


def remove_carried_values(root: Op, results: Collection[Value]) -> Op:
    """Each goes with its block arguments, its yields and its initial value, which its users then read."""
    doomed = set(results)
    replacements: dict[Value, Value] = {}

    def change(op: Op) -> Op:
        for result in filter(doomed.__contains__, op.results):
            op = _without_carried_value(op, result, replacements)
        return op

    smaller = change_ops(root, change)
    return tidied(replace_uses(smaller, replacements), used_values(root))


def _paired_from_the_end(values: tuple[Value, ...], sources: tuple[Value, ...]) -> Iterator[tuple[Value, Value]]:
    """Carried values come last: after a loop's bounds, its counter, or the condition of a `while`."""
    for value, source in zip(reversed(values), reversed(sources), strict=False):
        if value.type == source.type:
            yield value, source


def _ends_with(values: tuple[Value, ...], results: tuple[Value, ...]) -> bool:
    return types_of(values[-len(results) :]) == types_of(results)


def _carries_its_results(op: Op) -> bool:
    if not op.results or not op.blocks:
        return False
    terminators = [terminator(op, block) for block in op.blocks]
    return all(last and _ends_with(last.operands, op.results) for last in terminators)


def _without_carried_value(op: Op, result: Value, replacements: dict[Value, Value]) -> Op:
    from_the_end = op.results.index(result) - len(op.results)
    is_loop = all(_ends_with(block.arguments, op.results) for block in op.blocks)
    is_loop = is_loop and _ends_with(op.operands, op.results)

    def without_it(values: tuple[Value, ...]) -> tuple[Value, ...]:
        index = len(values) + from_the_end
        return values[:index] + values[index + 1 :]

    def change(block: Block) -> Block:
        *ops, last = block.ops
        block = block._replace(ops=(*ops, last._replace(operands=without_it(last.operands))))
        if not is_loop:
            return block
        replacements[block.arguments[from_the_end]] = op.operands[from_the_end]
        return block._replace(arguments=without_it(block.arguments))

    changed = op.with_blocks(change)._replace(results=without_it(op.results))
    if not is_loop:
        return changed
    replacements[result] = op.operands[from_the_end]
    return with_operands(changed, without_it(op.operands), group_of=len(op.operands) + from_the_end)
