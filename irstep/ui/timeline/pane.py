"""The list of steps, with runs of unchanged passes folded away."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from textual.strip import Strip

from irstep.report.listing import Part
from irstep.report.timeline import Row
from irstep.ui.place import Direction
from irstep.ui.state import PaneName, State
from irstep.ui.timeline.filter import Filter
from irstep.ui.timeline.row_text import row_parts
from irstep.ui.timeline.tree import Tree
from irstep.ui.topic import Hints
from irstep.ui.widgets.brush import Brush
from irstep.ui.widgets.folds import Folds
from irstep.ui.widgets.pane import Matches, Pane

_UNCHANGED_STRETCH = re.compile(b"\0{2,}")


class TimelinePane(Pane):
    """A row is a step that the filter lets through. `Selection` makes the cursor's step the selected one."""

    def __init__(self, state: State, brush: Brush) -> None:
        super().__init__(PaneName.TIMELINE, state, brush)
        self.filter = Filter()
        self._steps = state.steps
        self._indices: Sequence[int] = range(0)
        """For each row, the index of its step."""
        self._unchanged: list[tuple[int, int]] = []
        """The stretches of rows that can fold."""
        self._folds_unchanged = True
        self._opened: set[int] = set()
        """The stretches that the user opened, by the index of their first step."""
        self._found: Matches = {}

    @property
    def current(self) -> Row | None:
        return self._step_in(self.row) if self.row < len(self._indices) else None

    def rebuild(self, number: int) -> None:
        """After the steps or the filter changed. The cursor goes to that step, or as near as there is one."""
        leaves = Tree(self._steps, self.filter).leaves
        self._indices = [leaf.row.number - 1 for leaf in leaves]
        kinds = bytes(leaf.tally.notable for leaf in leaves)
        self._unchanged = [stretch.span() for stretch in _UNCHANGED_STRETCH.finditer(kinds)]
        self.row = self._row_nearest(number)
        self.match_rows = None
        self._refold()

    def go_to_number(self, number: int) -> None:
        """It drops a filter that hides the step."""
        if self.filter.words and number - 1 not in self._indices:
            self.filter = Filter()
            self.rebuild(number)
        if self._indices:
            self.reveal(self._row_nearest(number))

    def go_to_last(self) -> None:
        """Unlike the last position, this is the last step even if it is inside a fold."""
        self.go_to_row(max(0, len(self._indices) - 1))

    def neighbour(self, direction: Direction, count: int = 1) -> Row | None:
        """The step that is `count` unfolded rows away, or the farthest there is."""
        found = None
        position = self.position + direction
        while count and 0 <= position < len(self.folds):
            rows = self.folds.rows_at(position)
            if len(rows) == 1:
                found = self._step_in(rows.start)
                count -= 1
            position += direction
        return found

    def nearby_steps(self) -> list[Row]:
        """Those within a page of the cursor: first the ones on the screen, and of those the nearest first."""
        page = self.page
        cursor = self.position
        on_screen = range(self.top, self.top + page)
        around = range(max(0, cursor - page), min(len(self.folds), cursor + page))
        positions = sorted(around, key=lambda position: (position not in on_screen, abs(position - cursor)))
        return [self._step_in(self.folds.rows_at(position).start) for position in positions]

    def _step_in(self, row: int) -> Row:
        return self._steps.rows[self._indices[row]]

    def _row_nearest(self, number: int) -> int:
        return max(0, min(bisect_left(self._indices, number - 1), len(self._indices) - 1))

    # Folds

    def do_open_fold(self) -> None:
        self._opened |= self._stretch_at_cursor()
        self._refold()

    def do_close_fold(self) -> None:
        if stretch := self._stretch_at_cursor():
            self._opened -= stretch
            self._folds_unchanged = True
        self._refold()

    def do_right(self) -> None:
        self.do_open_fold()

    def do_left(self) -> None:
        self.do_close_fold()

    def do_open_folds(self) -> None:
        self._folds_unchanged = False
        self._opened.clear()
        self._refold()

    def do_close_folds(self) -> None:
        self._folds_unchanged = True
        self._opened.clear()
        self._refold()

    def toggle_unchanged(self) -> None:
        if self._folds_unchanged:
            self.do_open_folds()
        else:
            self.do_close_folds()

    def can_scroll_left(self) -> bool:
        """Its rows always fit, so these keys go on to the IR pane."""
        return False

    can_scroll_right = can_scroll_left

    def _stretch_at_cursor(self) -> set[int]:
        return {self._indices[start] for start, end in self._unchanged if start <= self.row < end}

    def _refold(self) -> None:
        closed = self._unchanged if self._folds_unchanged else []
        if self._opened:
            closed = [(start, end) for start, end in closed if self._indices[start] not in self._opened]
        self.folds = Folds(len(self._indices), closed)
        self.redraw()

    # Drawing

    @property
    def hints(self) -> Hints:
        return (
            ("next_step", "pass"),
            ("enter", "patterns"),
            ("next_pane", "IR"),
            ("toggle_unchanged", "unchanged"),
            ("why", "why"),
        )

    def heading(self, width: int) -> list[Strip]:
        title = f" Passes with {' '.join(self.filter.words)}" if self.filter.words else " Passes"
        counter = f" {self.current.number}/{len(self._steps.rows)} " if self.current else ""
        return [self.title_bar([(title, "text")], [(counter, "text")], width)]

    def when_empty(self) -> Sequence[Part]:
        return [("No step matches. :filter with no words shows all." if self._steps.rows else "No steps yet.", "dim")]

    def draw(self, rows: range, width: int) -> list[Strip]:
        role = self.role_of(rows)
        pointer = (">" if self.row in rows else " ", "accent")
        if len(rows) > 1:
            indent = " " * len(str(len(self._steps.rows)))
            return [self.brush.bar([pointer, (f"{indent} + {len(rows):,} unchanged", "dim")], [], width, role)]
        left, right = row_parts(self._step_in(rows.start), self.state, width - 1)
        end = Strip(self.brush.parts(right, role))
        start = self.brush.parts([pointer, *left], role, self._found.get(rows.start, ()))
        return [self.brush.fit([*self.brush.fit(start, width - end.cell_length, role), *end], width, role)]

    # Searching

    def text_of(self, row: int) -> str:
        step = self._step_in(row)
        return f"{step.number} {step.name} {step.argument} {step.target} {step.status}"

    def searched_texts(self) -> Sequence[bytes]:
        return ["\n".join(self.text_of(row) for row in range(len(self._indices))).encode()]

    def take_matches(self, found: list[Matches]) -> None:
        self._found = found[0] if found else {}
        self.match_rows = sorted(self._found) if found else None
        self.redraw()
