"""The list of steps, with runs of unchanged passes folded away."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from textual.strip import Strip

from irstep.report.listing import Part
from irstep.report.timeline import SIGNS, Row, count_parts, time_in_words
from irstep.ui.steps import Steps
from irstep.ui.widgets.brush import Brush
from irstep.ui.widgets.folds import Folds
from irstep.ui.widgets.pane import Pane

_UNCHANGED_RUN = re.compile(rb"={2,}")
_QUALIFIER = re.compile(r".*::")
_SEVERITY_SIGNS = {"error": "E", "warning": "W", "remark": "R"}
_DEEPEST_INDENT = 4
_ENOUGH_OF_A_NAME = 13
_ENOUGH_OF_A_TARGET = 10


class Timeline(Pane):
    def __init__(self, brush: Brush, steps: Steps) -> None:
        super().__init__(brush, "timeline")
        self.steps = steps
        self.words: list[str] = []
        self.marked: int | None = None
        self._shown: Sequence[int] = range(0)
        """The index of each step that passes the filter."""
        self._runs: list[tuple[int, int]] = []
        self._folding = True
        self._opened: set[int] = set()
        self._found: dict[int, set[str]] = {}

    @property
    def current(self) -> Row | None:
        return self.steps.rows[self._shown[self.row]] if self.row < len(self._shown) else None

    def rebuild(self, keep: int | None) -> None:
        """After the steps or the filter changed. The cursor stays on step `keep`, or as near as there is one."""
        rows, kinds = self.steps.rows, bytes(self.steps.kinds)
        self._shown = range(len(rows))
        if self.words:
            verdicts = {key: self._passes(*key) for key in {(row.name, row.argument, row.target) for row in rows}}
            self._shown = [index for index, row in enumerate(rows) if verdicts[row.name, row.argument, row.target]]
            kinds = bytes(map(kinds.__getitem__, self._shown))
        self._runs = [run.span() for run in _UNCHANGED_RUN.finditer(kinds)]
        self.row = max(0, min(bisect_left(self._shown, (keep or 1) - 1), len(self._shown) - 1))
        self.match_rows = None
        self._refold()

    def select(self, number: int) -> None:
        if self.words and number - 1 not in self._shown:
            self.words = []
            self.rebuild(number)
        if self._shown:
            self.reveal(min(bisect_left(self._shown, number - 1), len(self._shown) - 1))

    def go_to_number(self, number: int) -> None:
        self.select(number)

    def neighbour(self, direction: int, count: int = 1) -> Row | None:
        """The step that is `count` unfolded rows away, or the farthest there is."""
        found, position = None, self.position + direction
        while count and 0 <= position < len(self.folds):
            if len(rows := self.folds.rows_at(position)) == 1:
                found, count = self.steps.rows[self._shown[rows.start]], count - 1
            position += direction
        return found

    def visible_steps(self) -> list[Row]:
        """Nearest to the cursor first."""
        around = range(max(0, self.position - self.page), min(len(self.folds), self.position + self.page))
        by_distance = sorted(
            around, key=lambda at: (not self.top <= at < self.top + self.page, abs(at - self.position))
        )
        return [self.steps.rows[self._shown[self.folds.rows_at(position).start]] for position in by_distance]

    def go_to_last(self) -> None:
        self.go_to_row(max(0, len(self._shown) - 1))

    def set_fold(self, closed: bool) -> None:
        for start, end in self._runs:
            if start <= self.row < end:
                (self._opened.discard if closed else self._opened.add)(self._shown[start])
                self._folding = self._folding or closed
        self._refold()

    def do_right(self, _: int) -> None:
        self.set_fold(closed=False)

    def do_left(self, _: int) -> None:
        self.set_fold(closed=True)

    def do_open_folds(self, _: int) -> None:
        self.fold_unchanged(False)

    def do_close_folds(self, _: int) -> None:
        self.fold_unchanged(True)

    def fold_unchanged(self, folding: bool | None = None) -> None:
        self._folding = not self._folding if folding is None else folding
        self._opened.clear()
        self._refold()

    def _refold(self) -> None:
        closed = [run for run in self._runs if self._shown[run[0]] not in self._opened] if self._opened else self._runs
        self.folds = Folds(len(self._shown), closed if self._folding else ())
        self.redraw()

    def passes_filter(self, row: Row) -> bool:
        return self._passes(row.name, row.argument, row.target)

    def _passes(self, name: str, argument: str, target: str) -> bool:
        text = f"{name} {argument} {target}".lower()
        return all(word.lower() in (target.lower() if word.startswith("@") else text) for word in self.words)

    def heading(self, width: int) -> list[Strip]:
        title = f" Passes with {' '.join(self.words)}" if self.words else " Passes"
        current = self.current
        return [
            self.title_bar(
                [(title, "text")], [(f"{current.number}/{len(self.steps.rows)} " if current else "", "text")], width
            )
        ]

    def when_empty(self) -> Sequence[Part]:
        return [("No step matches. :filter with no words shows all." if self.steps.rows else "No steps yet.", "dim")]

    def draw(self, rows: range, width: int, has_cursor: bool) -> list[Strip]:
        role = self.row_role(rows.start, has_cursor)
        pointer = (">" if has_cursor else " ", "accent")
        digits = len(str(len(self.steps.rows)))
        if len(rows) > 1:
            return [self.brush.bar([pointer, (f"{'':{digits}} + {len(rows):,} unchanged", "dim")], [], width, role)]
        row = self.steps.rows[self._shown[rows.start]]
        sign, sign_role = SIGNS[row.status]
        name = " " * min(row.depth, _DEEPEST_INDENT) + _QUALIFIER.sub("", row.name)
        left: list[Part] = [pointer, (f"{row.number:>{digits}} ", "dim"), (f"{sign} ", sign_role)]
        left += [(f"run {row.run}: ", "accent")] * self.steps.starts_run(row)
        room = width - sum(len(text) for text, _ in left)
        notes = self._notes(row, room - min(len(name), _ENOUGH_OF_A_NAME))
        room -= sum(len(text) for text, _ in notes)
        name = name if len(name) <= room else name[: max(1, room - 1)] + "\u2026"
        op, _, symbol = row.target.partition(" ")
        left += [(name, {"unchanged": "dim", "failed": "error"}.get(row.status, "text"))]
        room -= len(name) + 1
        target = row.target if len(row.target) <= room else symbol or op
        if room >= min(len(target), _ENOUGH_OF_A_TARGET):
            left += [(" " + (target if len(target) <= room else "\u2026" + target[1 - room :]), "dim")]
        end = Strip(self.brush.parts(notes, role))
        start = self.brush.fit(
            self.brush.parts(left, role, self._found.get(rows.start, ())), width - end.cell_length, role
        )
        return [self.brush.fit([*start, *end], width, role)]

    def _notes(self, row: Row, room: int) -> list[Part]:
        """The figures give way, last first, where they would leave too little of the name."""
        steps = self.steps
        notes = count_parts(counts) if (counts := steps.counts.get(row.number)) else []
        if time := time_in_words(steps.figures.get(row.number)):
            notes.append((f" {time}", "dim"))
        statistics = (figures.statistics if (figures := steps.figures.get(row.number)) else None) or {}
        notes += [(f" {name}={count}", "dim") for name, count in statistics.items() if count]
        flags = (
            ("\u2260", "changed", row.number in (steps.differing or ())),
            ("base", "accent", row.number == self.marked),
            (_SEVERITY_SIGNS.get(row.severity, ""), row.severity, row.severity),
            ("\u25c6", "dim", row.traced),
        )
        signs = [*((f" {text}", role) for text, role, shown in flags if shown), (" ", "text")]
        while notes and sum(len(text) for text, _ in (*notes, *signs)) > room:
            notes.pop()
        only_half_the_story = len(notes) == 1 and counts and counts.added and counts.removed
        return signs if only_half_the_story else notes + signs

    def text_of(self, row: int) -> str:
        step = self.steps.rows[self._shown[row]]
        return f"{step.number} {step.name} {step.argument} {step.target} {step.status}"

    def searched_texts(self) -> Sequence[bytes]:
        return ["\n".join(map(self.text_of, range(len(self._shown)))).encode()]

    def take_matches(self, found: list[dict[int, set[str]]]) -> None:
        self._found = found[0] if found else {}
        self.match_rows = sorted(self._found) if found else None
        self.redraw()
