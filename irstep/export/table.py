"""A step's diff as the rows and folds of the page."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from irstep.diff.layout import quiet_stretches
from irstep.diff.result import ADDED, KIND_NAMES, REMOVED, SAME, SPELLING
from irstep.export import markup
from irstep.report.document import KIND_SIGNS, Document
from irstep.report.listing import Target, counted

_BEFORE, _AFTER = 0, 1
_CONTEXT = 3
_FIRST_ROWS = 20
_LONGEST_FOLDED_LINE = 600

Treatment = Literal["shown", "folded", "left out"]


class Piece(NamedTuple):
    """A part of a section. A fold has a fuller form, which is used if the page has room for it."""

    html: str
    fuller: str | None = None


def anchor_of(target: Target) -> str:
    if target.line is None:
        return f"s{target.step}"
    return f"s{target.step}-{'before' if target.before else 'after'}-{target.line}"


class Table:
    """`named` are the ops that the failure points to. Their rows, and those of diagnostics, are never left out."""

    def __init__(self, document: Document, named: list[Target]) -> None:
        self._document = document
        self._rows = document.rows("split")
        self._sides = (_BEFORE, _AFTER) if document.diff else (document.last_side,)
        self._anchors: dict[int, list[str]] = {}
        for target in named:
            row = self._rows.row_of((target.line or 0) - 1, after=not target.before)
            if row is not None:
                self._anchors.setdefault(row, []).append(anchor_of(target))
        self._essential = sorted({*self._anchors, *document.rows_with_diagnostics("split")})

    @property
    def differing_rows(self) -> int:
        kinds = self._rows.kinds
        return len(kinds) - kinds.count(SAME) - kinds.count(SPELLING)

    def pieces(self, most_rows: int, room_for_folds: int) -> Iterator[Piece]:
        """`room_for_folds` is in bytes. A fold that is surely larger gets no fuller form."""
        if self._rows.kinds:
            yield Piece(self._headings())
        start = 0
        for treatment, run in groupby(self._treatments(most_rows)):
            rows = range(start, start + len(list(run)))
            start = rows.stop
            if treatment == "shown":
                yield Piece("".join(map(self._row, rows)))
            elif treatment == "folded":
                piece = self._fold(rows, room_for_folds)
                room_for_folds -= len(piece.fuller or "")
                yield piece
            else:
                yield Piece(f"<p class=fold>{counted(len(rows), 'row')} left out for size</p>")

    def _treatments(self, most_rows: int) -> list[Treatment]:
        treatments: list[Treatment] = ["shown"] * len(self._rows.kinds)
        for start, end in self._quiet_stretches():
            treatments[start:end] = ["folded"] * (end - start)
        shown = [row for row, treatment in enumerate(treatments) if treatment == "shown"]
        if len(shown) > most_rows:
            treatments[shown[most_rows] :] = ["left out"] * (len(treatments) - shown[most_rows])
        for row in self._essential:
            for near in range(max(0, row - _CONTEXT), min(len(treatments), row + _CONTEXT + 1)):
                treatments[near] = "shown"
        return treatments

    def _quiet_stretches(self) -> list[tuple[int, int]]:
        """With no diff, or an empty one, all but the beginning is folded."""
        if self.differing_rows:
            return quiet_stretches(self._rows.kinds, self._essential)
        return [(_FIRST_ROWS, len(self._rows.kinds))] if len(self._rows.kinds) > 2 * _FIRST_ROWS else []

    def _headings(self) -> str:
        texts = (self._document.texts[side] for side in self._sides)
        cells = "".join(f"<b></b><span>{markup.text(text.title)}</span>" for text in texts if text)
        return f'<div class="row title">{cells}</div>'

    def _row(self, row: int) -> str:
        lines = self._rows.before[row], self._rows.after[row]
        classes = ["row"]
        if self._rows.kinds[row] in (SAME, SPELLING) and len(self._sides) == 2:
            classes.append("twice")  # A narrow window shows only its side after.
        if row in self._anchors:
            classes.append("named")
        anchors = "".join(f'<a id="{anchor}"></a>' for anchor in self._anchors.get(row, ()))
        cells = "".join(self._cell(side, lines[side]) for side in self._sides)
        diagnostics = self._document.diagnostics.get(lines[self._document.last_side], ())
        messages = "".join(f"<p class={kind}>^ {kind}: {markup.text(message)}</p>" for kind, message in diagnostics)
        return f'{anchors}<div class="{" ".join(classes)}">{cells}</div>{messages}'

    def _cell(self, side: int, line: int) -> str:
        if line < 0:
            return "<b></b><code></code>"
        kind = self._document.kind(side, line)
        text, marks = self._document.shown(side, line, locations=False)
        is_all_new = kind in (ADDED, REMOVED) or (kind != SAME and not marks)
        content = markup.code(text) if is_all_new else markup.code_around(text, marks)
        return f"<b>{line + 1} {KIND_SIGNS[kind]}</b><code class={KIND_NAMES[kind]}_row>{content}</code>"

    def _fold(self, rows: range, room: int) -> Piece:
        label = counted(len(rows), "line") + (" the same" if self._document.diff else " more")
        closed = f"<p class=fold>{label}, left out for size</p>"
        side = self._document.last_side
        lines = []
        for number in (self._rows.after if side else self._rows.before)[rows.start : rows.stop]:
            if number >= 0:
                lines.append(f"{number + 1:>6}   {_beginning(self._document.plain(side, number, locations=False))}")
                room -= len(lines[-1])
            if room < 0:
                return Piece(closed)
        content = "\n".join(map(markup.text, lines))
        return Piece(closed, f"<details><summary class=fold>{label}</summary><pre>{content}</pre></details>")


def _beginning(line: str) -> str:
    return line if len(line) <= _LONGEST_FOLDED_LINE else line[:_LONGEST_FOLDED_LINE] + "…"
