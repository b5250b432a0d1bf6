"""Finds the removed ops that computed the same as an op that is still there, as those do that CSE removes."""

from collections.abc import Hashable, Iterable

from irstep.diff.changes.diff_side import DiffSide


def duplicates_among(removed: Iterable[int], before: DiffSide) -> set[int]:
    """Two ops compute the same if they have the same text, and their operands compute the same."""
    program = before.program
    candidates = {op for op in removed if op in before.last_uses and not before.is_leaf(op)}
    texts = set(before.shapes_of(candidates))
    first_with: dict[Hashable, int] = {}
    first_alike: dict[int, int] = {}

    def computed_by(value: int) -> Hashable:
        return program.shapes[value] if before.is_leaf(value) else first_alike.get(value, value)

    for op in program.ops if candidates else ():
        if program.shapes[op] in texts:
            text = before.shapes_of(range(op, program.last_line(op) + 1))
            operands = tuple(map(computed_by, before.reads(op)))
            first_alike[op] = first_with.setdefault((before.scopes[op], text, operands), op)
    still_computed = {first for op, first in first_alike.items() if not before.is_unpaired(op)}
    return {op for op in candidates if first_alike.get(op) in still_computed}
