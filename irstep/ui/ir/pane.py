"""Draws a document: side by side or in one column, highlighting only the rows on screen."""

from collections.abc import Sequence
from functools import lru_cache, partial

from textual.strip import Strip

from irstep.diff.marks import Marks, gaps_facing
from irstep.diff.result import CHANGED, MOVED_AND_CHANGED
from irstep.ir import references
from irstep.pipeline.side import Side
from irstep.report.document import Document
from irstep.report.listing import Part
from irstep.syntax.tokens import SYMBOL, for_str
from irstep.ui.ir.cell import Cell, draw_cell, draw_hatching, gutter_width
from irstep.ui.ir.cursor import IrCursor
from irstep.ui.ir.heading import draw_heading
from irstep.ui.ir.names import Reference, on_both_sides
from irstep.ui.ir.widths import even_widths, rows_to_widen, side_by_side, widened
from irstep.ui.place import Direction, Place
from irstep.ui.state import State
from irstep.ui.topic import Hints
from irstep.ui.widgets.brush import Brush, spans_of
from irstep.ui.widgets.pane import Matches

_SYMBOL = for_str(SYMBOL)
_COLUMNS_AROUND_CURSOR = 4


class IrPane(IrCursor):
    """Shows the document that `Viewer` gives it."""

    def __init__(self, state: State, brush: Brush) -> None:
        super().__init__(state, brush)
        self.message: list[Part] = []
        """What to say where there are no rows."""
        self.makers: dict[int, str] | None = None
        """While that gutter is on: the pass that made each line of the after side."""
        self._found: list[Matches] = [{}, {}]
        self._references: dict[Side, Reference] = {}
        self._column_in_view = 0
        self._wide_rows: set[int] = set()
        """The rows in sight whose one line takes the room of the other side's hatching."""
        self._shown = lru_cache(512)(self._shown_line)
        self._drawn = lru_cache(512)(partial(draw_cell, brush))

    def show(self, document: Document | None) -> None:
        super().show(document)
        self._column_in_view = self.column
        self.left = 0

    def show_in_place(self, document: Document | None) -> None:
        super().show_in_place(document)
        self._column_in_view = self.column

    def forget_drawing(self) -> None:
        self._shown.cache_clear()
        self._drawn.cache_clear()
        self.redraw()

    def references(self) -> dict[Side, Reference]:
        """The name under the cursor, and the name that the same value has on the other side."""
        word = self.word_at_or_after_cursor(references.NAME)
        place = self.place()
        if not (word and place and self.document) or self.is_on_fold():
            return {}
        if word.start() > self.column or word[0].startswith("!"):
            return {}
        return on_both_sides(self.document, place, word[0])

    def go_to_first_mark(self) -> None:
        """Puts the cursor on what changed in the row, however far to the right that is."""
        place = self.place()
        marks = self._shown(place.side, place.line)[1] if place else []
        if marks:
            self.go_to_column(marks[0][0])
        else:
            self.do_line_first()

    def click_column(self, x: int) -> None:
        if self.is_on_fold():
            self.do_open_fold()
            return
        widths = self._row_widths(self.row, self.size.width)
        if self.is_split:
            self.side = Side.AFTER if x > widths[Side.BEFORE] else Side.BEFORE
            if self.side is Side.AFTER:
                x -= widths[Side.BEFORE] + 1
        cell = self._cell_at_cursor(self.size.width)
        if cell:
            column = max(0, x - cell.indent)
            shortened = cell._replace(cursor=None).shortened()
            self.go_to_column(shortened.original_of(column) if shortened else self.left + column)

    # The heading

    @property
    def hints(self) -> Hints:
        return (
            ("next_step", "pass"),
            ("next_change", "change"),
            ("definition", "definition"),
            ("search", "search"),
            ("history", "history"),
        )

    def when_empty(self) -> Sequence[Part]:
        return self.message

    def heading(self, width: int) -> list[Strip]:
        return draw_heading(self, width)

    # The rows

    def draw_frame(self, width: int, height: int) -> list[Strip]:
        self._references = self.references() if self.is_active else {}
        self._wide_rows = self._find_wide_rows(width, height)
        self._keep_column_in_view(width)
        frame = super().draw_frame(width, height)
        y = self.heading_height
        if y < len(frame) and self.top < self.position:
            frame[y] = self._draw_enclosing_function(width) or frame[y]
        return frame

    def draw(self, rows: range, width: int) -> list[Strip]:
        if len(rows) > 1:
            return [self._draw_fold(rows, width)]
        row = rows.start
        assert self.document
        cells = [self._draw_side(row, side, room) for side, room in self._row_widths(row, width).items()]
        strips = []
        for y in range(max(map(len, cells))):
            across = [cell[y] if y < len(cell) else self.blank(cell[0].cell_length) for cell in cells]
            strips.append(side_by_side(self.brush, across))
        last_line = self.line_in(row, Side(self.document.last_side))
        for severity, message in self.document.diagnostics.get(last_line, ()):
            strips += self.wrapped([(f"^ {severity}: {message}", severity)], width, most_lines=3)
        return strips

    def _draw_side(self, row: int, side: Side, width: int) -> list[Strip]:
        if self.line_in(row, side) < 0:
            return [draw_hatching(self.brush, width, self._digits)]
        return self._drawn(self._cell(row, side, width))

    def _cell_at_cursor(self, width: int) -> Cell | None:
        place = self.place()
        return self._cell(self.row, place.side, self._row_widths(self.row, width)[place.side]) if place else None

    def _cell(self, row: int, side: Side, width: int) -> Cell:
        assert self.document
        line = self.line_in(row, side)
        text, marks = self._shown(side, line, self.line_in(row, side.opposite))
        is_cursor_row = self.is_active and row == self.row
        has_cursor = is_cursor_row and self.place_in(row) == Place(side, line)
        highlight = "cursor_row" if is_cursor_row else ""
        reference = self._references.get(side)
        return Cell(
            line=line,
            kind=self.document.kind(side, line),
            text=text,
            marks=tuple(marks),
            width=width,
            digits=self._digits,
            left=self.left,
            most_lines=self.size.height if self.wraps else None,
            cursor=self.column if has_cursor else None,
            highlight="selection" if self.is_selected(row) else highlight,
            referenced=reference.name if reference and line in reference.lines else "",
            found=frozenset(self._found[side].get(line, ())),
            maker=self.makers.get(line, "") if self.makers is not None and side is Side.AFTER else None,
        )

    def _draw_fold(self, rows: range, width: int) -> Strip:
        words = f"{'':6}\u22ef {self.fold_in_words(rows)}"
        function = self._function_around(self.place_in(rows.stop) or self.place_in(rows.stop - 1))
        if function and (symbol := _SYMBOL.search(self._shown(function.side, function.line)[0])):
            words += f", in {symbol[0]}"
        role = "selection" if self.is_active and self.row in rows else "fold"
        return self.brush.bar([(words, "text")], [], width, role)

    def _draw_enclosing_function(self, width: int) -> Strip | None:
        """Its first line takes the place of the top row, once it has scrolled away."""
        top_rows = self.folds.rows_at(self.top)
        second_place = self.place_in(top_rows.stop)
        function = self._function_around(second_place)
        if not function or function == second_place:
            return None
        if len(top_rows) == 1 and function.line == self.line_in(top_rows.start, function.side):
            return None
        signature = self._shown(function.side, function.line)[0].strip()
        hidden = f" {self.fold_in_words(top_rows)} " if len(top_rows) > 1 else ""
        return self.brush.bar([(f" {signature[:width]}", "code")], [(hidden, "dim")], width, "fold")

    def _function_around(self, place: Place | None) -> Place | None:
        text = self.document.texts[place.side] if self.document and place else None
        if not (text and place):
            return None
        first_line = text.function_around(place.line)
        return None if first_line is None else Place(place.side, first_line)

    def _shown_line(self, side: Side, line: int, beside: int = -1) -> tuple[str, Marks]:
        assert self.document
        text, marks = self.document.shown(side, line, self.shows_locations, beside)
        partner = self.document.partner(side, line)
        if not marks and self.document.kind(side, line) in (CHANGED, MOVED_AND_CHANGED):
            # Or only the side with the insertion would be shortened, and the two would show different parts.
            marks = gaps_facing(text, *self.document.shown(side.opposite, partner, self.shows_locations))
        return text, marks

    # Widths

    @property
    def _digits(self) -> int:
        return len(str(len(self.rows.kinds)))

    def _row_widths(self, row: int, width: int) -> dict[Side, int]:
        place = self.place_in(row)
        side = place.side if place else self.side
        if not self.is_split:
            return {side: width}
        if row in self._wide_rows:
            return widened(side, width, gutter_width(self._digits))
        return even_widths(width)

    def _find_wide_rows(self, width: int, height: int) -> set[int]:
        if not self.is_split:
            return set()
        positions = range(max(0, self.position - height), min(len(self.folds), self.position + height))
        in_sight = [self.folds.rows_at(position).start for position in positions]
        room = width // 2 - gutter_width(self._digits)
        return rows_to_widen(self.rows, in_sight, room, self._length_of)

    def _length_of(self, row: int) -> int:
        place = self.place_in(row)
        return len(self._shown(place.side, place.line, -1)[0]) if place else 0

    def _keep_column_in_view(self, width: int) -> None:
        """Only when the cursor has changed its column, so that scrolling sideways by itself holds."""
        if self.column == self._column_in_view or not self.folds:
            return
        self._column_in_view = self.column
        cell = self._cell_at_cursor(width)
        if not cell:
            return
        room = max(8, cell.room)
        column = min(self.column, len(cell.text))
        if column < room - 2 or cell._replace(left=0, cursor=column).shortened():
            self.left = 0
        elif not self.left + _COLUMNS_AROUND_CURSOR <= column <= self.left + room - _COLUMNS_AROUND_CURSOR:
            # To the middle, as in vim, so that what a search or `]c` has found is seen whole.
            end_at_edge = len(cell.text) + _COLUMNS_AROUND_CURSOR - room
            self.left = max(0, min(column - room // 2, end_at_edge))

    # Searching

    def searched_texts(self) -> Sequence[bytes]:
        texts = self.document.texts if self.document else [None, None]
        return [text.lines.text if text else b"" for text in texts]

    def take_matches(self, found: list[Matches]) -> None:
        self._found = found or [{}, {}]
        self.match_rows = None
        if found:
            in_before, in_after = found
            lines = enumerate(zip(self.rows.before, self.rows.after, strict=True))
            self.match_rows = [row for row, (before, after) in lines if before in in_before or after in in_after]
        self.forget_drawing()

    def go_to_match(self, direction: Direction, count: int) -> None:
        super().go_to_match(direction, count)
        if self.line_in(self.row, self.side) not in self._found[self.side]:
            self.side = self.side.opposite
        words = self._found[self.side].get(self.line_in(self.row, self.side), ())
        spans = spans_of(self.text_of(self.row), words)
        self.go_to_column(min(spans)[0] if spans else self.column)
