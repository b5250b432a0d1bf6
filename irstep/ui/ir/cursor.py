"""The IR pane's place in its document: a side, a row and a column, and the motions that change them."""

import re
from bisect import bisect_right
from typing import NamedTuple

from irstep.diff.layout import Rows, View, one_side
from irstep.errors import IrstepError
from irstep.ir import references
from irstep.report.document import Document
from irstep.ui.widgets.brush import Brush
from irstep.ui.widgets.folds import Folds
from irstep.ui.widgets.pane import Pane

_WORD = re.compile(r"[%@#!^]?[\w$.-]+|[^\w\s]")
_CHANGE = re.compile(rb"[^=.]+")


class Reference(NamedTuple):
    """A name, and the lines of one side in which it means the same thing."""

    name: str
    lines: range


class IrCursor(Pane):
    def __init__(self, brush: Brush) -> None:
        super().__init__(brush, "ir")
        self.document: Document | None = None
        self.view: View = "split"
        self.locations = False
        self.rows: Rows = one_side(0, after=True)
        self.side, self.column = 1, 0
        self.was_moved = False
        self._stretches: list[tuple[int, int]] = []
        self._folded: set[tuple[int, int]] = set()

    def show(self, document: Document | None, keep_place: bool) -> None:
        """Without `keep_place`, the cursor goes to the first diagnostic or change."""
        place = self.place() if keep_place and self.was_moved else None
        height_on_screen = self.position - self.top
        self.document, self.match_rows, self.selection_start = document, None, None
        self.rows = document.rows(self.view) if document else one_side(0, after=True)
        noted, self._stretches = (
            (document.rows_with_diagnostics(self.view), document.folds(self.view)) if document else ([], [])
        )
        self._set_closed(set(self._stretches))
        if not (place and self.go_to_line(*place, quietly=True)):
            first_change = _CHANGE.search(self.rows.kinds)
            self.row = min(noted, default=first_change.start() if first_change else 0)
            self.side, self.column, self.was_moved, height_on_screen = 1, self._first_column(), False, 4
        self.top = max(0, self.position - height_on_screen)
        self.redraw()

    def line_at(self, row: int) -> tuple[int, int] | None:
        """The side and line under the cursor's side, or under the other where that has none."""
        if row < len(self.rows.kinds):
            for side in (self.side, 1 - self.side):
                if (line := (self.rows.after if side else self.rows.before)[row]) >= 0:
                    return side, line
        return None

    def place(self) -> tuple[int, int, int] | None:
        here = self.line_at(self.row)
        return (*here, self.column) if here else None

    def text_of(self, row: int) -> str:
        here = self.line_at(row)
        return self.document.shown(*here, self.locations)[0] if self.document and here else ""

    def copied_lines(self) -> list[str]:
        """Side by side, only the cursor's side."""
        rows, lines = self.selected_rows(), self.rows.after if self.side else self.rows.before
        own = [row for row in rows if lines[row] >= 0] if self.view == "split" else []
        return list(map(self.text_of, own or rows))

    def go_to_row(self, row: int) -> None:
        self.was_moved = True
        super().go_to_row(row)

    def go_to_line(self, side: int, line: int, column: int | None = None, quietly: bool = False) -> bool:
        row = self.rows.row_of(line, after=bool(side))
        text = self.document.texts[side] if self.document else None
        if row is None and self.document and text and 0 <= line < len(text.lines):
            side, row = 1 - side, self.rows.row_of(self.document.partner(side, line), after=not side)
        if row is None:
            return False
        self.side, self.row = side, row
        self.column = self._first_column() if column is None else column
        self.set_fold(closed=False) if quietly else self.reveal(row)
        return True

    def go_to_number(self, number: int) -> None:
        here = self.line_at(self.row)
        if not (here and self.go_to_line(here[0], number - 1)):
            self.move_to(len(self.folds))

    def go_to_change(self, direction: int, count: int) -> None:
        starts = [change.start() for change in _CHANGE.finditer(self.rows.kinds)]
        ahead = starts[bisect_right(starts, self.row) :] if direction > 0 else [s for s in starts if s < self.row][::-1]
        if not ahead:
            raise IrstepError("no more changes in this step")
        self.reveal(ahead[:count][-1])

    # Folds

    def set_fold(self, closed: bool) -> None:
        around = {stretch for stretch in self._stretches if stretch[0] <= self.row < stretch[1]}
        self._set_closed(self._folded | around if closed else self._folded - around)

    def do_open_folds(self, _: int) -> None:
        self._set_closed(set())

    def do_close_folds(self, _: int) -> None:
        self._set_closed(set(self._stretches))

    def _set_closed(self, closed: set[tuple[int, int]]) -> None:
        self._folded, self.folds = closed, Folds(len(self.rows.kinds), sorted(closed))
        self.redraw()

    # Columns

    def do_left(self, count: int) -> None:
        self.go_to_column(min(self.column, len(self.text_of(self.row)) - 1) - (count or 1))

    def do_right(self, count: int) -> None:
        self.set_fold(closed=False) if self.is_on_fold() else self.go_to_column(self.column + (count or 1))

    def do_line_start(self, _: int) -> None:
        self.go_to_column(0)

    def do_line_first(self, _: int) -> None:
        self.go_to_column(self._first_column())

    def do_line_end(self, _: int) -> None:
        self.go_to_column(len(self.text_of(self.row)))

    def do_word(self, count: int) -> None:
        self._by_words(count or 1, to_end=False)

    def do_word_end(self, count: int) -> None:
        self._by_words(count or 1, to_end=True)

    def do_word_back(self, count: int) -> None:
        self._by_words(-(count or 1), to_end=False)

    def go_to_column(self, column: int) -> None:
        self.column = max(0, min(column, len(self.text_of(self.row)) - 1))
        self.go_to_row(self.row)

    def _by_words(self, count: int, to_end: bool) -> None:
        direction, position, column = (1 if count > 0 else -1), self.position, float(self.column)
        while 0 <= position < len(self.folds):
            row = self.folds.rows_at(position).start
            stops = [
                word.end() - 1 if to_end else word.start() for word in _WORD.finditer(self.text_of(row), 0, 1 << 16)
            ]
            ahead = [stop for stop in stops[::direction] if (stop - column) * direction > 0]
            if ahead:
                self.row, self.column = row, ahead[: abs(count)][-1]
            if len(ahead) >= abs(count):
                break
            count, position, column = count - direction * len(ahead), position + direction, -direction * float("inf")
        self.go_to_row(self.row)

    def _first_column(self) -> int:
        text = self.text_of(self.row)
        return len(text) - len(text.lstrip())

    # Names

    def word(self, pattern: re.Pattern[str] = _WORD, or_next: bool = True) -> str | None:
        text = self.text_of(self.row)
        column = min(self.column, len(text) - 1)
        found = next((each for each in pattern.finditer(text, max(0, column - 200)) if each.end() > column), None)
        return found[0] if found and (or_next or found.start() <= column) else None

    def references(self) -> list[Reference | None]:
        """The name under the cursor, and the name that the same value has on the other side."""
        found: list[Reference | None] = [None, None]
        name, here = self.word(references.NAME, or_next=False), self.line_at(self.row)
        if not (name and here and self.document) or name.startswith("!") or self.is_on_fold():
            return found
        side, line = here
        found[side], defined_on = self._reference(side, name, line)
        partner = self.document.partner(side, defined_on) if defined_on is not None else -1
        if not name.startswith(("%", "^")):
            found[1 - side] = Reference(name, range(1 << 60)) if name.startswith("@") else None
        elif partner >= 0 and defined_on is not None:
            lines = ((side, defined_on), (1 - side, partner))
            mine, theirs = (references.NAME.findall(self.document.shown(*each, False)[0]) for each in lines)
            if name in mine and mine.index(name) < len(theirs):
                found[1 - side] = self._reference(1 - side, theirs[mine.index(name)], partner)[0]
        return found

    def go_to_reference(self, to_definition: bool, count: int) -> None:
        name, here = self.word(references.NAME), self.line_at(self.row)
        text = self.document.texts[here[0]] if self.document and here else None
        if not (name and here and text):
            raise IrstepError("the cursor is not on a %value, @symbol or #alias")
        (side, line), lines = here, text.lines
        reference, defined_on = self._reference(side, name, line)
        if to_definition:
            target = defined_on
        else:
            span = lines.offset(reference.lines.start), lines.offset(reference.lines.stop)
            uses = sorted(
                set(map(lines.line_at, references.occurrences(lines.text, name.encode(), *span))) - {defined_on}
            )
            target = uses[(bisect_right(uses, line) + count - 1) % len(uses)] if uses else None
        if target is None:
            raise IrstepError(f"{name} has no {'definition' if to_definition else 'use'} in this dump")
        self.go_to_line(side, target)
        found = re.search(re.escape(name) + r"(?![\w$.-])", self.text_of(self.row))
        self.go_to_column(found.start() if found else self.column)

    def _reference(self, side: int, name: str, line: int) -> tuple[Reference, int | None]:
        text = self.document.texts[side] if self.document else None
        assert text
        lines, encoded = text.lines, name.encode()
        at = references.definition(lines.text, encoded, lines.offset(line + 1) - len(encoded))
        start, end = references.scope(lines.text, encoded, at)
        return Reference(
            name, range(lines.line_at(start), lines.line_at(end) + 1)
        ), None if at is None else lines.line_at(at)
