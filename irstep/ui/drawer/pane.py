"""A pane of listed lines with jump targets: the rewrites of a step, the raw log, and every answer."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import takewhile

from textual.strip import Strip

from irstep.report.listing import Line, Part
from irstep.session.batches import Batch
from irstep.ui.widgets.brush import Brush
from irstep.ui.widgets.folds import Folds
from irstep.ui.widgets.pane import Pane

_LABELS = ("dim", "heading")
_TOP_LEVEL_NODE = re.compile(rb"\0[^\0]+")


class ListingPane(Pane):
    def __init__(self, brush: Brush) -> None:
        super().__init__(brush, "drawer")
        self.clear("")

    def clear(self, title: str) -> None:
        self.title, self.subtitle, self.alarm, self.is_loading = title, "", "", True
        self.row = self.top = self.left = 0
        self.selection_start = self.match_rows = None
        self.rewrites = bytearray()
        self._depths = bytearray()
        self._batches: list[Batch] = []
        self._firsts: list[int] = []
        self._folded: dict[int, int] = {}
        self._found: dict[int, set[str]] = {}
        self._lines_of: Callable[[int], Sequence[Line]] = lru_cache(8)(lambda index: self._batches[index].lines())
        self._refold()

    def add(self, batch: Batch) -> None:
        self._firsts.append(len(self._depths))
        self._batches.append(batch)
        self._depths += batch.depths
        self.rewrites += batch.rewrites
        self.match_rows = None
        self._refold()

    def line(self, row: int) -> Line:
        index = bisect_right(self._firsts, row) - 1
        return self._lines_of(index)[row - self._firsts[index]]

    @property
    def current(self) -> Line | None:
        return self.line(self.row) if self.row < len(self._depths) else None

    def row_of_log_line(self, number: int) -> int | None:
        """In the raw log, or among rewrites, which are in the log's order but for their events."""
        for index, (first, batch) in enumerate(zip(self._firsts, self._batches, strict=True)):
            if batch.first_log_line:
                if 0 <= number - batch.first_log_line < len(batch.depths):
                    return first + number - batch.first_log_line
            elif any(batch.rewrites):
                for offset, line in enumerate(self._lines_of(index)):
                    if line.target and line.target.log_line == number:
                        return first + offset
        return None

    def set_fold(self, closed: bool) -> None:
        depths = self._depths
        if not depths:
            return
        if not closed:
            self._folded = {start: end for start, end in self._folded.items() if not start <= self.row < end}
        else:
            if self.is_on_fold() or not self._has_children(self.row):
                self.row = next((row for row in range(self.row, -1, -1) if depths[row] < depths[self.row]), self.row)
            below = range(self.row + 1, len(depths))
            self._folded[self.row] = next((row for row in below if depths[row] <= depths[self.row]), len(depths))
        self._refold()
        self.moved()

    def do_left(self, count: int) -> None:
        self.set_fold(closed=True) if any(self._depths) and not self.left else self.do_scroll_left(count)

    def do_right(self, count: int) -> None:
        self.set_fold(closed=False) if self.is_on_fold() else self.do_scroll_right(count)

    def do_line_start(self, _: int) -> None:
        self.do_scroll_left(self.left)

    def do_line_end(self, _: int) -> None:
        self.left = max(0, len(self.current.text) + 4 - self.size.width) if self.current else 0
        self.redraw()

    def do_open_folds(self, _: int) -> None:
        self._folded = {}
        self._refold()

    def do_close_folds(self, _: int) -> None:
        self._folded = dict(node.span() for node in _TOP_LEVEL_NODE.finditer(self._depths))
        self._refold()

    def _has_children(self, row: int) -> bool:
        return self._depths[row + 1 : row + 2] > self._depths[row : row + 1]

    def _refold(self) -> None:
        self.folds = Folds(len(self._depths), sorted(self._folded.items()))
        self.redraw()

    def heading(self, width: int) -> list[Strip]:
        where = "working\u2026" if self.is_loading else f"{self.row + 1:,}/{len(self._depths):,}"
        title = self.title_bar([(f" {self.title}  {self.subtitle}", "text")], [(f" {where} ", "text")], width)
        return [title, *self.wrapped([(self.alarm, "error")], width, 3)] if self.alarm else [title]

    def draw(self, rows: range, width: int, has_cursor: bool) -> list[Strip]:
        line, role = self.line(rows.start), self.row_role(rows.start, has_cursor)
        arrow = "\u25b8 " if len(rows) > 1 else "\u25be " if self._has_children(rows.start) else "  "
        reach = self.left + width * (self.page if self.wraps else 1)
        parts: list[Part] = [(text[:reach], kind) for text, kind in line.parts]
        parts.insert(0, ("  " * line.depth + arrow if line.depth or arrow.strip() else "", "dim"))
        strip = Strip(self.brush.parts(parts, role, self._found.get(rows.start, ())))
        pointer, room = self.brush.text(">" if has_cursor else " ", role, "accent"), max(1, width - 1)
        if not self.wraps:
            return [self.brush.fit([pointer, *strip.crop(self.left, self.left + room)], width, role)]
        hang = min(room // 2, sum(len(text) for text, _ in takewhile(lambda part: part[1] in _LABELS, parts[:3])))
        strips: list[Strip] = []
        text, start, lead = strip.text, 0, pointer
        while not strips or start < strip.cell_length:
            end = start + max(1, width - len(lead.text))
            if end < len(text):  # Between words, unless that would waste half the line.
                end = text.rfind(" ", max((start + end) // 2, hang), end) + 1 or end
            strips.append(self.brush.fit([lead, *strip.crop(start, end)], width, role))
            start, lead = end, self.brush.text(" " * (hang + 1), role)
        return strips

    def text_of(self, row: int) -> str:
        index = bisect_right(self._firsts, row) - 1
        return self.line(row).parts[-1][0] if self._batches[index].first_log_line else self.line(row).text

    def searched_texts(self) -> Sequence[bytes]:
        return [batch.text for batch in self._batches]

    def take_matches(self, found: list[dict[int, set[str]]]) -> None:
        self._found = {
            first + at: words for first, lines in zip(self._firsts, found, strict=False) for at, words in lines.items()
        }
        self.match_rows = sorted(self._found) if found else None
        self.redraw()
