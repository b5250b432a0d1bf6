"""How the two sides of a split diff share the pane's width. One column goes to the rule between them."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from textual.strip import Strip

from irstep.diff.layout import Rows
from irstep.pipeline.side import Side
from irstep.ui.widgets.brush import Brush

_COLUMNS_OF_HATCHING = 2
_OVERFLOW_THAT_WIDENS = 1.25
"""A widened row breaks the two columns, which a few lost characters are not worth."""


def even_widths(width: int) -> dict[Side, int]:
    before = (width - 1) // 2
    return {Side.BEFORE: before, Side.AFTER: width - 1 - before}


def widened(side: Side, width: int, gutter: int) -> dict[Side, int]:
    """For a row in which only that side has a line."""
    hatched = gutter + _COLUMNS_OF_HATCHING
    return {each: width - 1 - hatched if each is side else hatched for each in Side}


def rows_to_widen(rows: Rows, in_sight: Iterable[int], room: int, length_of: Callable[[int], int]) -> set[int]:
    """Adjacent rows that lack the same side widen together if any is too long, so that they stay aligned."""
    found: set[int] = set()
    for lacks, adjacent in groupby(in_sight, lambda row: (rows.before[row] < 0, rows.after[row] < 0)):
        stretch = list(adjacent)
        if any(lacks) and any(length_of(row) > room * _OVERFLOW_THAT_WIDENS for row in stretch):
            found.update(stretch)
    return found


def side_by_side(brush: Brush, strips: Sequence[Strip]) -> Strip:
    """Of one side, or of both."""
    if len(strips) == 1:
        return strips[0]
    before, after = strips
    return Strip([*before, brush.text("\u2502", "rule"), *after], before.cell_length + 1 + after.cell_length)
