"""Draws a document: side by side or in one column, highlighting only the rows on screen."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rich.segment import Segment
from textual.strip import Strip

from irstep.diff.marks import Marks
from irstep.diff.result import KIND_NAMES
from irstep.errors import IrstepError
from irstep.report import paint
from irstep.report.document import KIND_SIGNS, Document
from irstep.report.listing import Part, counted
from irstep.ui.ir.cursor import IrCursor, Reference
from irstep.ui.widgets.brush import Brush, spans_of

_MAKER_WIDTH = 22
_LEXED_FROM_THE_START = 2000
_TALLEST_BANNER = 6


class IrPane(IrCursor):
    def __init__(self, brush: Brush) -> None:
        super().__init__(brush)
        self.message: list[Part] = []
        """What to say in place of a document."""
        self.makers: dict[int, str] | None = None
        """With the gutter on: the pass that made each line after."""
        self._found: list[dict[int, set[str]]] = [{}, {}]
        self._references: list[Reference | None] = [None, None]
        self._followed: tuple[int, int, int] | None = None
        self._shown = lru_cache(512)(self._shown_line)
        self._cell = lru_cache(512)(self._draw_cell)

    def show(self, document: Document | None, keep_place: bool) -> None:
        self._found = [{}, {}]
        self.forget_drawing()
        super().show(document, keep_place)
        self._followed = (self.row, self.side, self.column)
        self.left = self.left if keep_place else 0

    def forget_drawing(self) -> None:
        self._shown.cache_clear()
        self._cell.cache_clear()
        self.redraw()

    @property
    def is_split(self) -> bool:
        return self.view == "split" and bool(self.document and self.document.diff)

    def when_empty(self) -> Sequence[Part]:
        return self.message

    def heading(self, width: int) -> list[Strip]:
        document = self.document
        if not document:
            return [self.title_bar([], [], width)]
        sides = (0, 1) if self.is_split else (0,) if self.view == "before" and document.diff else (document.last_side,)
        modes = ["plain text"] * document.exact + [self.view] * (self.view == "unified" and bool(document.diff))
        state = [("".join(f" [{mode}]" for mode in modes + ["comparing\u2026"] * document.pending) + " ", "text")]
        titles = [
            self.title_bar(
                [(f" {text.title}" if (text := document.texts[side]) else "", "text")],
                state if side == sides[-1] else [],
                room,
                active=side == self.side or len(sides) == 1,
            )
            for side, room in zip(sides, self._widths(width), strict=True)
        ]
        banner = []
        for line in document.banner:
            prose = len(line.parts) == 1 and line.parts[0][1] != "code"
            banner += self.wrapped(line.parts, width, 2) if prose else [self.brush.bar(line.parts, [], width, "text")]
        return [self._joined(titles), *banner[: min(_TALLEST_BANNER, self.size.height // 4)]]

    def _draw_frame(self, width: int, height: int) -> list[Strip]:
        self._references = self.references() if self.is_active else [None, None]
        self._keep_column_in_view(width)
        frame = super()._draw_frame(width, height)
        y = self._positions_on_screen.count(None)
        if y < len(frame) and self.top < self.position and (sticky := self._enclosing_function(width)):
            frame[y] = sticky
        return frame

    def _enclosing_function(self, width: int) -> Strip | None:
        """Its first line takes the place of the top row, once it has scrolled away."""
        here = self.line_at(self.folds.rows_at(self.top + 1).start)
        text = self.document.texts[here[0]] if self.document and here else None
        first = text.function_around(here[1]) if text and here else None
        top = self.folds.rows_at(self.top)
        if not (here and self.document) or first is None or first == here[1]:
            return None
        if len(top) == 1 and self.line_at(top.start) == (here[0], first):
            return None
        signature = self._shown(here[0], first, -1)[0].strip()
        hidden = [(f" {counted(len(top), 'line')} the same ", "dim")] if len(top) > 1 else []
        return self.brush.bar([(f" {signature[:width]}", "code")], hidden, width, "fold")

    def draw(self, rows: range, width: int, has_cursor: bool) -> list[Strip]:
        if len(rows) > 1:
            return [self._draw_fold(rows, width, has_cursor)]
        row, here = rows.start, self.line_at(rows.start)
        assert here and self.document
        lines = (self.rows.before[row], self.rows.after[row])
        selected = self.selection_start is not None and row in self.selected_rows()
        cells = [
            self._cell(
                side,
                lines[side],
                lines[1 - side],
                room,
                None if self.wraps else self.left,
                self.column if has_cursor and side == here[0] and self.is_active else None,
                "selection" if selected else "cursor_row" if has_cursor and self.is_active else "",
                reference.name if (reference := self._references[side]) and lines[side] in reference.lines else "",
                self.makers.get(lines[side], "") if self.makers is not None and side else None,
            )
            for side, room in zip((0, 1) if self.is_split else (here[0],), self._widths(width), strict=True)
        ]
        strips = [
            self._joined([cell[y] if y < len(cell) else self.blank(cell[0].cell_length) for cell in cells])
            for y in range(max(map(len, cells)))
        ]
        for severity, message in self.document.diagnostics.get(lines[self.document.last_side], ()):
            strips += self.wrapped([(f"^ {severity}: {message}", severity)], width, 3)
        return strips

    def _draw_fold(self, rows: range, width: int, has_cursor: bool) -> Strip:
        here = self.line_at(rows.stop) or self.line_at(rows.stop - 1)
        text = self.document.texts[here[0]] if self.document and here else None
        first = text.function_around(here[1]) if text and here else None
        name = re.search(r"@[\w$.-]+", self._shown(here[0], first, -1)[0]) if here and first is not None else None
        words = f"{'':6}\u22ef {counted(len(rows), 'line')} the same" + (f", in {name[0]}" if name else "")
        return self.brush.bar([(words, "text")], [], width, "selection" if has_cursor and self.is_active else "fold")

    def _draw_cell(
        self,
        side: int,
        line: int,
        beside: int,
        width: int,
        left: int | None,
        column: int | None,
        highlight: str,
        name: str,
        maker: str | None,
    ) -> list[Strip]:
        """One line of one side; `left` is None to wrap it."""
        brush, document = self.brush, self.document
        if line < 0 or not document:
            return [brush.fit([brush.text(" " * self._gutter(None) + "\u2571" * width, "filler")], width)]
        kind = document.kind(side, line)
        role = KIND_NAMES[kind]
        row = highlight if highlight == "selection" or role == "same" else f"{role}_row"
        row = row or "text"
        text, marks = self._shown(side, line, beside)
        room = max(1, width - self._gutter(maker))
        start, end = (0, room * self.page) if left is None else (left, left + room)
        origin = 0 if end < _LEXED_FROM_THE_START else start
        visible = text[origin : max(end, 200)]
        codes = bytearray(paint.syntax(visible))

        def overlay(spans: Sequence[tuple[int, int]], flag: int) -> None:
            paint.flag(codes, ((max(0, a - origin), max(0, b - origin)) for a, b in spans), flag)

        overlay(marks, paint.MARKED)
        paint.flag(codes, spans_of(visible, self._found[side].get(line, ())), paint.FOUND)
        if name and name in visible:
            paint.flag(
                codes, (m.span() for m in re.finditer(re.escape(name) + r"(?![\w$.-])", visible)), paint.REFERENCE
            )
        if column is not None:
            overlay([(min(column, len(text) - 1), min(column + 1, len(text)))], paint.CURSOR)
        beyond = left is not None and any(mark_end > end for _, mark_end in marks)
        gutter = [
            *([brush.text(f"{maker[: _MAKER_WIDTH - 1]:<{_MAKER_WIDTH}}", row, "dim")] if maker is not None else []),
            brush.text(f"{line + 1:>{self._gutter(None) - 3}} ", row, "accent" if highlight else "dim"),
            brush.text(f"{KIND_SIGNS[kind]} ", row, "text" if role == "same" else role),
        ]
        strips = []
        for offset in range(0, max(1, len(visible)), room) if left is None else (start - origin,):
            body = brush.coded(visible[offset : offset + room], codes[offset : offset + room], row)
            if beyond:  # A change that is off the edge must not look like none.
                body = [*brush.fit(body, room - 1, row), brush.text("\u00bb", row, "marked")]
            strips.append(brush.fit([*gutter, *body], width, row))
            gutter = [brush.text(" " * (width - room), row)]
        return strips

    def _shown_line(self, side: int, line: int, beside: int) -> tuple[str, Marks]:
        assert self.document
        return self.document.shown(side, line, self.locations, beside)

    def _gutter(self, maker: str | None) -> int:
        return len(str(len(self.rows.kinds))) + 3 + (0 if maker is None else _MAKER_WIDTH)

    def _widths(self, width: int) -> list[int]:
        return [(width - 1) // 2, width - 1 - (width - 1) // 2] if self.is_split else [width]

    def _joined(self, strips: Sequence[Strip]) -> Strip:
        if len(strips) == 1:
            return strips[0]
        rule: Segment = self.brush.text("\u2502", "rule")
        return Strip([*strips[0], rule, *strips[1]], strips[0].cell_length + 1 + strips[1].cell_length)

    def _keep_column_in_view(self, width: int) -> None:
        """Only when the cursor has moved, so that scrolling sideways by itself holds."""
        place = (self.row, self.side, self.column)
        if self._followed and place[2] != self._followed[2] and self.folds:
            room = max(8, self._widths(width)[0] - self._gutter(None if self.makers is None else ""))
            column = min(self.column, len(self.text_of(self.row)))
            self.left = 0 if column < room - 2 else max(min(self.left, column - 4), column + 4 - room)
        self._followed = place

    def show_first_mark(self) -> None:
        """Puts the cursor on what changed in the row, however far to the right that is."""
        here = self.line_at(self.row)
        marks = self._shown(*here, -1)[1] if here else []
        self.go_to_column(marks[0][0]) if marks else self.do_line_first(0)

    def go_to_other_end(self) -> None:
        here = self.line_at(self.row)
        if not (here and self.document and self.go_to_line(1 - here[0], self.document.partner(*here))):
            raise IrstepError("this line has no counterpart in this view")

    def clicked_column(self, x: int) -> None:
        widths = self._widths(self.size.width)
        if self.is_split:
            self.side, x = (1, x - widths[0] - 1) if x > widths[0] else (0, x)
        maker = "" if self.makers is not None and self.side else None
        self.set_fold(closed=False) if self.is_on_fold() else self.go_to_column(self.left + x - self._gutter(maker))

    def searched_texts(self) -> Sequence[bytes]:
        return [text.lines.text if text else b"" for text in self.document.texts] if self.document else [b"", b""]

    def take_matches(self, found: list[dict[int, set[str]]]) -> None:
        self._found = found or [{}, {}]
        old, new = self._found
        pairs = enumerate(zip(self.rows.before, self.rows.after, strict=True))
        self.match_rows = [row for row, (a, b) in pairs if a in old or b in new] if found else None
        self.forget_drawing()

    def go_to_match(self, backward: bool, count: int) -> bool:
        if not super().go_to_match(backward, count):
            return False
        lines = (self.rows.before[self.row], self.rows.after[self.row])
        self.side = self.side if lines[self.side] in self._found[self.side] else 1 - self.side
        spans = spans_of(self.text_of(self.row), self._found[self.side].get(lines[self.side], ()))
        self.go_to_column(min(spans)[0] if spans else self.column)
        return True
