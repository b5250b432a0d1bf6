"""A cursor over rows that may fold, with vim's motions.

A row is an item of the content. A position is a place on the screen's list, where a closed fold is one line.
"""

from bisect import bisect_left, bisect_right

from textual.message import Message
from textual.widget import Widget

from irstep.ui.place import Direction
from irstep.ui.widgets.folds import Folds

SIDEWAYS = 12


class RowCursor(Widget):
    """The half of a pane that moves. `Pane` adds the half that draws."""

    class Moved(Message):
        """The cursor went to another row."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.folds = Folds(0)
        self.row = 0
        self.top = 0
        """The first position on the screen."""
        self.left = 0
        """The first column on the screen."""
        self.was_moved = False
        """Since the pane got its content."""
        self.selection_start: int | None = None
        self.match_rows: list[int] | None = None
        """Where the last search matched; None if it has not run on this content."""

    @property
    def page(self) -> int:
        """How many lines of content fit."""
        raise NotImplementedError

    def redraw(self) -> None:
        raise NotImplementedError

    def do_open_fold(self) -> None:
        raise NotImplementedError

    def do_close_fold(self) -> None:
        raise NotImplementedError

    @property
    def position(self) -> int:
        return self.folds.position_of(self.row)

    def is_on_fold(self) -> bool:
        return bool(self.folds) and len(self.folds.rows_at(self.position)) > 1

    def go_to_row(self, row: int) -> None:
        self.row = row
        self.was_moved = True
        self.redraw()
        self.post_message(self.Moved())

    def go_to_position(self, position: int) -> None:
        if self.folds:
            position = max(0, min(position, len(self.folds) - 1))
            self.go_to_row(self.folds.rows_at(position).start)

    def go_to_number(self, number: int) -> None:
        """For `:12` and `12G`."""
        self.go_to_position(number - 1)

    def reveal(self, row: int) -> None:
        """Goes to a row, opening the fold that hides it."""
        self.row = row
        if self.is_on_fold():
            self.do_open_fold()
        if not self.top <= self.position < self.top + self.page:
            self.do_center()
        self.go_to_row(row)

    def go_to_match(self, direction: Direction, count: int) -> None:
        """It wraps around at the ends. There must be a match."""
        assert self.match_rows
        if direction is Direction.FORWARD:
            index = bisect_right(self.match_rows, self.row_among_matches) + count - 1
        else:
            index = bisect_left(self.match_rows, self.row_among_matches) - count
        self.reveal(self.match_rows[index % len(self.match_rows)])

    @property
    def match_number(self) -> int:
        """Which match the cursor is on, from 1."""
        return bisect_left(self.match_rows or [], self.row_among_matches) + 1

    @property
    def row_among_matches(self) -> int:
        """The cursor's place, counted as `match_rows` and `reveal` count."""
        return self.row

    def selected_rows(self) -> range:
        """With no selection, the cursor's row. A fold at the end is included whole."""
        if not self.folds:
            return range(0)
        start = self.row if self.selection_start is None else self.selection_start
        last_position = self.folds.position_of(max(start, self.row))
        return range(min(start, self.row), self.folds.rows_at(last_position).stop)

    def is_selected(self, row: int) -> bool:
        return self.selection_start is not None and row in self.selected_rows()

    def end_selection(self) -> None:
        self.selection_start = None
        self.redraw()

    def scroll_rows(self, rows: int) -> None:
        self.top = max(0, self.top + rows)
        self.go_to_position(self.position + rows)

    def do_down(self, count: int = 1) -> None:
        self.go_to_position(self.position + count)

    def do_up(self, count: int = 1) -> None:
        self.go_to_position(self.position - count)

    def do_top(self, count: int | None = None) -> None:
        if count:
            self.go_to_number(count)
        else:
            self.go_to_position(0)

    def do_bottom(self, count: int | None = None) -> None:
        if count:
            self.go_to_number(count)
        else:
            self.go_to_position(len(self.folds))

    def do_half_down(self, count: int | None = None) -> None:
        self.scroll_rows(count or self.page // 2)

    def do_half_up(self, count: int | None = None) -> None:
        self.scroll_rows(-(count or self.page // 2))

    def do_page_down(self, count: int = 1) -> None:
        self.scroll_rows(count * max(1, self.page - 2))

    def do_page_up(self, count: int = 1) -> None:
        self.do_page_down(-count)

    def do_center(self) -> None:
        self.top = max(0, self.position - self.page // 2)
        self.redraw()

    def do_scroll_left(self, count: int = SIDEWAYS) -> None:
        self.left = max(0, self.left - count)
        self.redraw()

    def do_scroll_right(self, count: int = SIDEWAYS) -> None:
        self.left += count
        self.redraw()

    def do_select(self) -> None:
        self.selection_start = self.row if self.selection_start is None else None
        self.redraw()

    def do_toggle_fold(self) -> None:
        if self.is_on_fold():
            self.do_open_fold()
        else:
            self.do_close_fold()
