"""What all panes share: a title, a cursor over rows that may fold, vim's motions, and drawing only what is visible."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from textwrap import wrap

from textual import events
from textual.strip import Strip
from textual.widget import Widget

from irstep.report.listing import Part
from irstep.ui.widgets.brush import Brush
from irstep.ui.widgets.folds import Folds

_MARGIN = 3
_WHEEL_ROWS = 3
_SIDEWAYS = 12


class Pane(Widget):
    """A row is an item of the content. A position is a place on the screen's list, where a fold is one line."""

    ALLOW_SELECT = False
    wraps = False

    def __init__(self, brush: Brush, name: str) -> None:
        super().__init__(id=name)
        self.brush = brush
        self.folds = Folds(0)
        self.row = 0
        self.top = 0
        self.left = 0
        self.is_active = False
        self.selection_start: int | None = None
        self.match_rows: list[int] | None = None
        """Where the last search matched; None if it has not run on this content."""
        self.moved: Callable[[], None] = lambda: None
        self.clicked: Callable[[Pane, bool], None] = lambda pane, twice: None
        self._frame: list[Strip] | None = None
        self._positions_on_screen: list[int | None] = []

    # What a pane supplies

    def heading(self, width: int) -> list[Strip]:
        raise NotImplementedError

    def draw(self, rows: range, width: int, has_cursor: bool) -> list[Strip]:
        raise NotImplementedError

    def text_of(self, row: int) -> str:
        raise NotImplementedError

    def searched_texts(self) -> Sequence[bytes]:
        raise NotImplementedError

    def take_matches(self, found: list[dict[int, set[str]]]) -> None:
        raise NotImplementedError

    def when_empty(self) -> Sequence[Part]:
        return ()

    # The cursor

    @property
    def position(self) -> int:
        return self.folds.position_of(self.row)

    @property
    def page(self) -> int:
        return max(1, self.size.height - len(self.heading(self.size.width)))

    def move_to(self, position: int) -> None:
        if self.folds:
            self.go_to_row(self.folds.rows_at(max(0, min(position, len(self.folds) - 1))).start)

    def go_to_row(self, row: int) -> None:
        self.row = row
        self.redraw()
        self.moved()

    def reveal(self, row: int) -> None:
        """Goes to a row, opening the fold that hides it."""
        self.row = row
        if self.is_on_fold():
            self.do_open_fold(0)
        if not self.top <= self.position < self.top + self.page:
            self.do_center(0)
        self.go_to_row(row)

    def go_to_match(self, backward: bool, count: int) -> bool:
        rows = self.match_rows
        if rows:
            index = bisect_left(rows, self.row) - count if backward else bisect_right(rows, self.row) + count - 1
            self.reveal(rows[index % len(rows)])
        return bool(rows)

    def selected_rows(self) -> range:
        first, last = sorted((self.row, self.row if self.selection_start is None else self.selection_start))
        return range(first, self.folds.rows_at(self.folds.position_of(last)).stop if self.folds else 0)

    def copied_lines(self) -> list[str]:
        return list(map(self.text_of, self.selected_rows()))

    def row_role(self, row: int, has_cursor: bool, otherwise: str = "text") -> str:
        if self.selection_start is not None and row in self.selected_rows():
            return "selection"
        return otherwise if not has_cursor else "selection" if self.is_active else "cursor_row"

    def do_down(self, count: int) -> None:
        self.move_to(self.position + (count or 1))

    def do_up(self, count: int) -> None:
        self.move_to(self.position - (count or 1))

    def do_top(self, count: int) -> None:
        self.go_to_number(count) if count else self.move_to(0)

    def do_bottom(self, count: int) -> None:
        self.go_to_number(count) if count else self.move_to(len(self.folds))

    def go_to_number(self, number: int) -> None:
        self.move_to(number - 1)

    def do_half_down(self, count: int) -> None:
        self._scroll(count or self.page // 2)

    def do_half_up(self, count: int) -> None:
        self._scroll(-(count or self.page // 2))

    def do_page_down(self, count: int) -> None:
        self._scroll((count or 1) * max(1, self.page - 2))

    def do_page_up(self, count: int) -> None:
        self._scroll(-(count or 1) * max(1, self.page - 2))

    def do_center(self, _: int) -> None:
        self.top = max(0, self.position - self.page // 2)
        self.redraw()

    def do_scroll_left(self, count: int) -> None:
        self.left = max(0, self.left - (count or _SIDEWAYS))
        self.redraw()

    def do_scroll_right(self, count: int) -> None:
        self.left += count or _SIDEWAYS
        self.redraw()

    def do_select(self, _: int) -> None:
        self.selection_start = self.row if self.selection_start is None else None
        self.redraw()

    def do_open_fold(self, _: int) -> None:
        self.set_fold(closed=False)

    def do_close_fold(self, _: int) -> None:
        self.set_fold(closed=True)

    def do_toggle_fold(self, _: int) -> None:
        self.set_fold(closed=not self.is_on_fold())

    def is_on_fold(self) -> bool:
        return bool(self.folds) and len(self.folds.rows_at(self.position)) > 1

    def set_fold(self, closed: bool) -> None:
        raise NotImplementedError

    def _scroll(self, rows: int) -> None:
        self.top = max(0, self.top + rows)
        self.move_to(self.position + rows)

    # Drawing

    def redraw(self) -> None:
        self._frame = None
        self.refresh()

    def title_bar(self, left: Sequence[Part], right: Sequence[Part], width: int, active: bool = True) -> Strip:
        return self.brush.bar(left, right, width, "title_focused" if self.is_active and active else "title")

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        if self._frame is None or len(self._frame) != height or (height and self._frame[0].cell_length != width):
            self._frame = self._draw_frame(width, height)
        return self._frame[y] if y < height else Strip.blank(width)

    def _draw_frame(self, width: int, height: int) -> list[Strip]:
        frame = self.heading(width)[:height]
        self._positions_on_screen = [None] * len(frame)
        room, position, total = height - len(frame), self.position, len(self.folds)
        margin = min(_MARGIN, room // 4)
        self.top = max(
            0, min(max(self.top, position + margin + 1 - room), position - margin, total - (1 if self.wraps else room))
        )
        drawn: list[tuple[int, list[Strip]]] = []
        used = 0
        for current in range(self.top, total):
            if used >= room and current > position:
                break
            drawn.append((current, self.draw(self.folds.rows_at(current), width, current == position)))
            used += len(drawn[-1][1])
            while current == position and used > room and len(drawn) > 1:  # Wrapped rows pushed the cursor out.
                used, self.top = used - len(drawn.pop(0)[1]), self.top + 1
        for current, strips in drawn:
            frame += strips
            self._positions_on_screen += [current] * len(strips)
        if not total:
            frame += self.wrapped(self.when_empty(), width, height)
        return frame[:height] + [self.blank(width)] * (height - len(frame))

    def wrapped(self, paragraphs: Sequence[Part], width: int, most: int) -> list[Strip]:
        lines = [
            (f" {each}", role)
            for text, role in paragraphs
            for paragraph in text[: width * most].split("\n")
            for each in wrap(paragraph, max(1, width - 2)) or [""]
        ]
        return [self.brush.fit(self.brush.parts([each]), width) for each in lines[:most]]

    def blank(self, width: int) -> Strip:
        return self.brush.fit([], width)

    # The mouse

    def on_click(self, event: events.Click) -> None:
        self.clicked(self, False)
        position = self._positions_on_screen[event.y] if event.y < len(self._positions_on_screen) else None
        if position is not None:
            self.move_to(position)
            self.clicked_column(event.x)
            if event.chain == 2:
                self.clicked(self, True)

    def clicked_column(self, x: int) -> None:
        """For panes whose cursor has a column."""

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.do_scroll_right(0) if event.shift else self._scroll(_WHEEL_ROWS)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.do_scroll_left(0) if event.shift else self._scroll(-_WHEEL_ROWS)

    def on_mouse_scroll_right(self) -> None:
        self.do_scroll_right(0)

    def on_mouse_scroll_left(self) -> None:
        self.do_scroll_left(0)
