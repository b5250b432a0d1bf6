"""Draws one line of one side: its gutter, its syntax, and what is laid over that."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from rich.segment import Segment
from textual.strip import Strip

from irstep.diff.result import KIND_NAMES
from irstep.report import paint
from irstep.report.document import KIND_SIGNS
from irstep.report.shortening import Shortened, shorten
from irstep.ui.ir.names import pattern_of
from irstep.ui.widgets.brush import Brush, spans_of

MAKER_WIDTH = 22
_HIGHLIGHTED_FROM_THE_START = 2000
_HIGHLIGHTED_AT_ONCE = 200
_MOST_LINES_FOR_CHANGES = 4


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
    """On how many lines of the screen it may wrap. With None it is shortened or cut off."""
    cursor: int | None
    highlight: str
    """The role of a row that is selected or has the cursor."""
    referenced: str
    """The name whose occurrences are marked."""
    found: frozenset[str]
    maker: str | None
    """The pass that made the line, while that gutter is on."""

    @property
    def indent(self) -> int:
        return gutter_width(self.digits) + (0 if self.maker is None else MAKER_WIDTH)

    @property
    def room(self) -> int:
        """For the text."""
        return max(1, self.width - self.indent)

    def shortened(self) -> Shortened | None:
        """None where the line is drawn as it stands, as it is while the cursor is on a part that would be left out."""
        if self.left or self.most_lines is not None:
            return None
        shortened = shorten(self.text, self.marks, self.room)
        if not shortened or self.cursor is None:
            return shortened
        column = shortened.column_of(min(self.cursor, len(self.text) - 1))
        return shortened if column is not None and column < self.shown_length(shortened) else None

    def shown_length(self, shortened: Shortened) -> int:
        """Changes that do not fit on one line even so are wrapped."""
        return self.room * min(_MOST_LINES_FOR_CHANGES, math.ceil(shortened.needed / self.room))


def gutter_width(digits: int) -> int:
    """A line's number and its sign, each with a space after it."""
    return digits + 3


def draw_hatching(brush: Brush, width: int, digits: int) -> Strip:
    """For the side that has no line in a row."""
    return brush.fit([brush.text(" " * gutter_width(digits) + "\u2571" * width, "filler")], width)


def draw_cell(brush: Brush, cell: Cell) -> list[Strip]:
    row = _row_role(cell)
    gutter = _gutter(brush, cell, row)
    strips = []
    for body in _bodies(brush, cell, row):
        strips.append(brush.fit([*gutter, *body], cell.width, row))
        gutter = [brush.text(" " * cell.indent, row)]
    return strips


def _bodies(brush: Brush, cell: Cell, row: str) -> list[list[Segment]]:
    """The text on each line of the screen that the cell takes."""
    room = cell.room
    shortened = cell.shortened()
    if cell.most_lines is not None:
        text = cell.text[: room * cell.most_lines]
        codes = _codes(cell, 0, len(text))
        hides_change = False
    elif shortened:
        text, codes = _shortened_text(cell, shortened, cell.shown_length(shortened))
        hides_change = shortened.needed > len(text)
    else:
        end = cell.left + room
        text = cell.text[cell.left : end]
        codes = _codes(cell, cell.left, end)
        hides_change = any(mark_end > end for _, mark_end in cell.marks)
    starts = range(0, max(1, len(text)), room)
    bodies = [brush.coded(text[start : start + room], codes[start : start + room], row) for start in starts]
    if hides_change:  # A change that is off the edge must not look like none.
        bodies[-1] = [*brush.fit(bodies[-1], room - 1, row), brush.text("\u00bb", row, "marked")]
    return bodies


def _shortened_text(cell: Cell, shortened: Shortened, length: int) -> tuple[str, bytearray]:
    text = ""
    codes = bytearray()
    for gap, start, end in shortened.pieces():
        if len(text) >= length:
            break
        end = min(end, start + length)
        text += gap + cell.text[start:end]
        codes += bytes(len(gap)) + _codes(cell, start, end)
    return text[:length], codes[:length]


def _codes(cell: Cell, start: int, end: int) -> bytearray:
    """For that stretch of the line."""
    # Highlighting from the middle of a line can go wrong, but on a huge line it is the only way to stay quick.
    origin = 0 if end < _HIGHLIGHTED_FROM_THE_START else start
    whole_chunks = math.ceil(end / _HIGHLIGHTED_AT_ONCE) * _HIGHLIGHTED_AT_ONCE  # So that stretches share the work.
    text = cell.text[origin:whole_chunks]
    codes = bytearray(paint.syntax(text))
    paint.flag(codes, _shifted(cell.marks, origin), paint.MARKED)
    paint.flag(codes, spans_of(text, cell.found), paint.FOUND)
    if cell.referenced and cell.referenced in text:
        paint.flag(codes, (found.span() for found in pattern_of(cell.referenced).finditer(text)), paint.REFERENCE)
    if cell.cursor is not None:
        column = min(cell.cursor, len(cell.text) - 1)
        paint.flag(codes, _shifted([(column, column + 1)], origin), paint.CURSOR)
    return codes[start - origin : end - origin]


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
