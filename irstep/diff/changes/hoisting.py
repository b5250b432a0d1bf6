"""Finds buffers that became globals. Their ops stand at the top of the function, where they would mislead the search.

                                     llvm.mlir.global @shared() : !llvm.array<64 x f32>
%i = gpu.thread_id x                 %p = llvm.mlir.addressof @shared
%b = memref.alloc() : <64xf32>  ->   %b = llvm.getelementptr %p[0]
                                     %i = rocdl.workitem.id.x
"""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from irstep.diff.changes.diff_side import DiffSide
from irstep.diff.changes.likeness import first_symbol
from irstep.diff.pairs import Groups, grouped
from irstep.ir.shapes import Shape

_DIMENSION = re.compile(rb"(\d+) ?x")

Dimensions = tuple[bytes, ...]


def hoisted_buffers(before: DiffSide, after: DiffSide, new_definitions: Iterable[Shape]) -> dict[int, list[int]]:
    """For each such buffer, its new ops. It is known by its dimensions, and equal ones by their order."""
    new_globals = _dimensions_by_symbol(new_definitions)
    leaves = before.working(filter(before.is_leaf, before.unpaired)) if new_globals else []
    buffers = list(filter(before.type_of, leaves))
    if not buffers:
        return {}
    added = after.working(after.searchable(after.outermost_unpaired()))
    added_by_scope = _by_scope(added, after)
    found: dict[int, list[int]] = {}
    for scope, own_buffers in _by_scope(buffers, before).items():
        for dimensions, ops in _at_the_top(added_by_scope.get(scope, []), new_globals, after):
            left = (op for op in own_buffers if op not in found)
            alike = [op for op in left if (shaped := before.type_of(op)) and shaped.dimensions == dimensions]
            if len({before.names[op] for op in alike}) == 1:
                found[alike[0]] = ops
    return found


def _by_scope(ops: list[int], side: DiffSide) -> Groups:
    return grouped(ops, map(side.scopes.__getitem__, ops))


def _dimensions_by_symbol(definitions: Iterable[Shape]) -> dict[bytes | None, Dimensions]:
    types = {first_symbol(shape): shape.text.rpartition(b" : ")[2] for shape in definitions}
    return {symbol: tuple(found) for symbol, text in types.items() if (found := _DIMENSION.findall(text))}


def _at_the_top(
    added: list[int], new_globals: dict[bytes | None, Dimensions], after: DiffSide
) -> Iterator[tuple[Dimensions, list[int]]]:
    """The ops for each global, among those that stand above the first op that reads an input."""
    top = list(takewhile(after.is_shared, added))
    start = 0
    for address in filter(after.is_leaf, top):
        if dimensions := new_globals.get(first_symbol(after.program.shapes[address])):
            stop = top.index(_last_made_from(address, top, after)) + 1
            if start < stop:
                yield dimensions, top[start:stop]
                start = stop


def _last_made_from(first: int, ops: list[int], after: DiffSide) -> int:
    made = {first}
    for op in ops:
        if not made.isdisjoint(after.reads(op)):
            made.add(op)
    return max(made)
