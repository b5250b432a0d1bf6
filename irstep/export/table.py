"""A step's diff as the rows and folds of the page."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, zip_longest
from typing import NamedTuple

from irstep.diff.layout import MINOR, NEWS, NONE
from irstep.diff.result import KIND_NAMES, SAME, SPELLING
from irstep.export import markup
from irstep.ir.aliases import without_locations
from irstep.report.document import KIND_SIGNS, Document
from irstep.report.listing import Target, counted
from irstep.report.timeline import ops_in_words

_BEFORE, _AFTER = 0, 1
_CONTEXT = 3
_FIRST_ROWS = 20
_ROOM_IN_A_ROW = 180
"""Characters: about three lines of a column."""
_ROOM_FOR_CONTEXT = 100
_DEEPEST_INDENT = 20
_ROOM_FOR_OPS = 110
_SMALLEST_CELL = 40
_ROWS_SAMPLED = 200
_MARKUP_PER_BYTE = 3
"""A line of IR in colour takes up to this many times the bytes of its text."""


class _Stretch(NamedTuple):
    """Rows that follow one another."""

    rows: range
    fold: str = ""
    """What to say in their place, if they are folded."""


def anchor_of(target: Target) -> str:
    if target.line is None:
        return f"s{target.step}"
    return f"s{target.step}-{'before' if target.before else 'after'}-{target.line}"


class Table:
    """`named` are the ops that the failure points to. Their rows, and those of diagnostics, are never left out."""

    def __init__(self, document: Document, named: list[Target]) -> None:
        self._document = document
        self._rows = document.rows("split")
        self.differing_rows = sum(map(len, NEWS.findall(self._rows.kinds)))
        self._anchors: dict[int, list[str]] = {}
        for target in named:
            row = self._rows.row_of((target.line or 0) - 1, after=not target.before)
            if row is not None:
                self._anchors.setdefault(row, []).append(anchor_of(target))
        self._essential = {*self._anchors, *document.rows_with_diagnostics("split")}
        self.has_two_sides = bool(document.diff and any(document.diff.counts))
        self._made: dict[int, str] = {}

    def fits(self, room: int) -> bool:
        """Whether all rows but the folded ones do. Rows are made only while they may."""
        if self._least_size_of_rows > room:
            return False
        for row in self._unfolded:
            room -= markup.size(self._row(row))
            if room < 0:
                return False
        return True

    def html(self, room: int, is_closed: bool) -> tuple[str, int]:
        """Also tells about how many more bytes it needs. `is_closed` puts the rows behind a click."""
        if not self._rows.kinds:
            return "", 0
        if not self.fits(room):
            return self._framed(self._essential_rows()), _MARKUP_PER_BYTE * self._least_size_of_rows
        room -= sum(markup.size(self._row(row)) for row in self._unfolded)
        parts: list[str] = []
        lacks = 0
        for rows, label in self._stretches:
            if not label:
                parts += map(self._row, rows)
            elif (least := self._least_size_of_fold(rows)) <= room and markup.size(fold := self._fold(rows)) <= room:
                parts.append(f"<details><summary class=fold>{label}</summary>{fold}</details>")
                room -= markup.size(parts[-1])
            else:
                parts.append(f"<p class=fold>{label}, left out for size</p>")
                lacks += _MARKUP_PER_BYTE * least // 2
        table = self._framed("".join(parts))
        if is_closed:
            summary = f"<summary class=whole>The whole diff: {counted(self.differing_rows, 'row')}</summary>"
            table = f"<details{' open' if self._essential else ''}>{summary}{table}</details>"
        return table, lacks

    def side_by_side(self, before: Sequence[int], after: Sequence[int]) -> str:
        """Any lines of the two sides, as for a group's example."""
        pairs = zip_longest(before, after, fillvalue=NONE)
        return "".join(f"<div>{self._cell(_BEFORE, old)}{self._cell(_AFTER, new)}</div>" for old, new in pairs)

    @cached_property
    def _near_essential(self) -> set[int]:
        around = (range(max(0, row - _CONTEXT), row + _CONTEXT + 1) for row in self._essential)
        return {row for rows in around for row in rows if row < len(self._rows.kinds)}

    @cached_property
    def _stretches(self) -> list[_Stretch]:
        count = len(self._rows.kinds)
        if self.has_two_sides:
            labels = self._document.folds("split")
            folded = {row for start, end in labels for row in range(start, end)}
            shown = set(range(count)) - folded
        else:
            labels = {}
            shown = set() if self._essential else set(range(_FIRST_ROWS if count > 2 * _FIRST_ROWS else count))
        shown |= self._near_essential
        return [
            _Stretch(rows, "" if rows[0] in shown else labels.get((rows.start, rows.stop), counted(len(rows), "line")))
            for rows in _runs(count, shown)
        ]

    @cached_property
    def _unfolded(self) -> list[int]:
        return [row for rows, label in self._stretches if not label for row in rows]

    @cached_property
    def _least_size_of_rows(self) -> int:
        return _estimated_sum(self._least_size_of_row, self._unfolded)

    def _least_size_of_row(self, row: int) -> int:
        return sum(_SMALLEST_CELL + self._length(side, line) for side, line in self._lines_in(row) if line >= 0)

    def _least_size_of_fold(self, rows: range) -> int:
        return _estimated_sum(lambda row: self._length(*self._last_line_in(row)) + 1, rows)

    def _length(self, side: int, line: int) -> int:
        """Without the line's location, which the page leaves out."""
        text = self._document.texts[side]
        return len(without_locations(text.lines[line])) if text else 0

    def _lines_in(self, row: int) -> list[tuple[int, int]]:
        lines = [(_BEFORE, self._rows.before[row]), (_AFTER, self._rows.after[row])]
        return lines if self.has_two_sides else [self._last_line_in(row)]

    def _last_line_in(self, row: int) -> tuple[int, int]:
        after = self._rows.after[row]
        return (_AFTER, after) if after >= 0 else (_BEFORE, self._rows.before[row])

    def _essential_rows(self) -> str:
        parts: list[str] = []
        for rows in _runs(len(self._rows.kinds), self._near_essential):
            if rows[0] in self._near_essential:
                parts += map(self._row, rows)
            else:
                parts.append(f"<p class=fold>{counted(len(rows), 'row')} left out for size</p>")
        return "".join(parts)

    def _framed(self, rows: str) -> str:
        return (
            f"<div class=two>{self._headings()}{rows}</div>" if self.has_two_sides else f"<div class=one>{rows}</div>"
        )

    def _headings(self) -> str:
        """Above each column stand the ops that it has more of."""
        assert self._document.diff
        ops = self._document.diff.ops
        before, after = ops_in_words(-ops, "-", _ROOM_FOR_OPS), ops_in_words(+ops, "+", _ROOM_FOR_OPS)
        return f"<div class=title><p>before {markup.styled(before)}</p><p>after {markup.styled(after)}</p></div>"

    def _row(self, row: int) -> str:
        if row not in self._made:
            self._made[row] = self._new_row(row)
        return self._made[row]

    def _new_row(self, row: int) -> str:
        anchors = "".join(f'<a id="{anchor}"></a>' for anchor in self._anchors.get(row, ()))
        cells = "".join(self._cell(side, line) for side, line in self._lines_in(row))
        side, line = self._last_line_in(row)
        diagnostics = self._document.diagnostics.get(line, ()) if side == self._document.last_side else ()
        messages = "".join(f"<p class={kind}>^ {kind}: {markup.text(message)}</p>" for kind, message in diagnostics)
        return f"{anchors}<div{' class=named' if anchors else ''}>{cells}</div>{messages}"

    def _cell(self, side: int, line: int) -> str:
        if line < 0:
            return "<code class=filler></code>"
        kind = self._document.shown_kind(side, line)
        is_context = kind in (SAME, SPELLING)
        room = _ROOM_FOR_CONTEXT if is_context and self.has_two_sides else _ROOM_IN_A_ROW
        shortened, _ = self._document.short(side, line, room)
        _, marks = self._document.shown(side, line, locations=False)
        role = "" if is_context else f" class={KIND_NAMES[kind]}_row"
        indent = min(len(shortened.text) - len(shortened.text.lstrip(" ")), _DEEPEST_INDENT)
        attributes = f'{role} data-n="{line + 1} {KIND_SIGNS[kind]}" style=--in:{indent}ch'
        return f"<code{attributes}>{markup.shortened(shortened, marks)}</code>"

    def _fold(self, rows: range) -> str:
        """Lines that are the same need only one side, and no colours."""
        parts: list[str] = []
        for is_minor, run in groupby(rows, lambda row: self._rows.kinds[row] == MINOR):
            if is_minor:
                parts += map(self._row, run)
            else:
                lines = (self._document.plain(*self._last_line_in(row), locations=False) for row in run)
                parts.append("<pre>" + "\n".join(map(markup.text, lines)) + "</pre>")
        return "".join(parts)


def _estimated_sum(size_of: Callable[[int], int], rows: Sequence[int]) -> int:
    stride = max(1, len(rows) // _ROWS_SAMPLED)
    return stride * sum(map(size_of, rows[::stride]))


def _runs(count: int, chosen: set[int]) -> Iterator[range]:
    """Cuts the rows wherever they start or stop being chosen ones."""
    cuts = {0, count}
    cuts.update(row for row in chosen if row - 1 not in chosen)
    cuts.update(row + 1 for row in chosen if row + 1 not in chosen)
    ordered = sorted(cuts)
    return map(range, ordered, ordered[1:])
