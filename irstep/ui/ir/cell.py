"""Draws one line of one side: its gutter, its syntax, and what is laid over that."""

from collections.abc import Iterable
from typing import NamedTuple

from rich.segment import Segment
from textual.strip import Strip

from irstep.diff.result import KIND_NAMES
from irstep.report import paint
from irstep.report.document import KIND_SIGNS
from irstep.ui.ir.names import pattern_of
from irstep.ui.widgets.brush import Brush, spans_of

MAKER_WIDTH = 22
_HIGHLIGHTED_FROM_THE_START = 2000
_ALWAYS_HIGHLIGHTED = 200


class Cell(NamedTuple):
    """All that decides how a line is drawn, so that the drawing can be cached by it."""

    line: int
    kind: int
    text: str
    marks: tuple[tuple[int, int], ...]
    """The spans of the changed tokens."""
    width: int
    digits: int
    """Of the largest line number."""
    left: int
    """The first column that is shown."""
    most_lines: int | None
    """On how many lines of the screen it may wrap. With None it is cut off at the edge."""
    cursor: int | None
    highlight: str
    """The role of a row that is selected or has the cursor."""
    referenced: str
    """The name whose occurrences are marked."""
    found: frozenset[str]
    maker: str | None
    """The pass that made the line, while that gutter is on."""


def gutter_width(digits: int) -> int:
    """A line's number and its sign, each with a space after it."""
    return digits + 3


def draw_hatching(brush: Brush, width: int, digits: int) -> Strip:
    """For the side that has no line in a row."""
    return brush.fit([brush.text(" " * gutter_width(digits) + "\u2571" * width, "filler")], width)


def draw_cell(brush: Brush, cell: Cell) -> list[Strip]:
    row = _row_role(cell)
    gutter = _gutter(brush, cell, row)
    indent = sum(len(segment.text) for segment in gutter)
    room = max(1, cell.width - indent)
    if cell.most_lines is None:
        return [brush.fit([*gutter, *_cut_off(brush, cell, room, row)], cell.width, row)]
    text = cell.text[: room * cell.most_lines]
    codes = _codes(cell, 0, len(text))
    strips = []
    for start in range(0, max(1, len(text)), room):
        body = brush.coded(text[start : start + room], codes[start : start + room], row)
        strips.append(brush.fit([*gutter, *body], cell.width, row))
        gutter = [brush.text(" " * indent, row)]
    return strips


def _cut_off(brush: Brush, cell: Cell, room: int, row: str) -> list[Segment]:
    end = cell.left + room
    # Highlighting from the middle of a line can go wrong, but on a huge line it is the only way to stay quick.
    origin = 0 if end < _HIGHLIGHTED_FROM_THE_START else cell.left
    codes = _codes(cell, origin, max(end, _ALWAYS_HIGHLIGHTED))
    body = brush.coded(cell.text[cell.left : end], codes[cell.left - origin : end - origin], row)
    if any(mark_end > end for _, mark_end in cell.marks):  # A change that is off the edge must not look like none.
        return [*brush.fit(body, room - 1, row), brush.text("\u00bb", row, "marked")]
    return body


def _codes(cell: Cell, start: int, end: int) -> bytearray:
    """For that stretch of the line."""
    text = cell.text[start:end]
    codes = bytearray(paint.syntax(text))
    paint.flag(codes, _shifted(cell.marks, start), paint.MARKED)
    paint.flag(codes, spans_of(text, cell.found), paint.FOUND)
    if cell.referenced and cell.referenced in text:
        paint.flag(codes, (found.span() for found in pattern_of(cell.referenced).finditer(text)), paint.REFERENCE)
    if cell.cursor is not None:
        column = min(cell.cursor, len(cell.text) - 1)
        paint.flag(codes, _shifted([(column, column + 1)], start), paint.CURSOR)
    return codes


def _shifted(spans: Iterable[tuple[int, int]], origin: int) -> list[tuple[int, int]]:
    return [(max(0, start - origin), max(0, end - origin)) for start, end in spans]


def _row_role(cell: Cell) -> str:
    kind = KIND_NAMES[cell.kind]
    if cell.highlight == "selection" or kind == "same":
        return cell.highlight or "text"
    return f"{kind}_row"


def _gutter(brush: Brush, cell: Cell, row: str) -> list[Segment]:
    kind = KIND_NAMES[cell.kind]
    number = brush.text(f"{cell.line + 1:>{cell.digits}} ", row, "accent" if cell.highlight else "dim")
    sign = brush.text(f"{KIND_SIGNS[cell.kind]} ", row, "text" if kind == "same" else kind)
    if cell.maker is None:
        return [number, sign]
    maker = brush.parts([(cell.maker[: MAKER_WIDTH - 1].ljust(MAKER_WIDTH), "dim")], row)
    return [*maker, number, sign]
