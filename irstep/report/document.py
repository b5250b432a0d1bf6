"""A diff made ready to show: its two texts, its rows, and what to say above and beside them."""

import copy
from bisect import bisect_right
from typing import NamedTuple

from irstep.analysis.sides import Sides
from irstep.diff.changes.result import Changes
from irstep.diff.diff import Comparison
from irstep.diff.layout import Rows, View, arrange, one_side, quiet_stretches
from irstep.diff.marks import Marks, changed_tokens
from irstep.diff.result import ADDED, CHANGED, MOVED, MOVED_AND_CHANGED, REMOVED, SAME, SPELLING, Diff
from irstep.ir.aliases import without_locations
from irstep.ir.display import inert, shorten_constants
from irstep.ir.lines import Lines
from irstep.ir.outline import holds_symbols
from irstep.ir.units import alias_table, paths
from irstep.report.listing import Line
from irstep.syntax.language import Language

KIND_SIGNS = {SAME: " ", SPELLING: " ", CHANGED: "~", MOVED: ">", MOVED_AND_CHANGED: ">", ADDED: "+", REMOVED: "-"}
_BYTES_PER_ROW = 30

Marked = tuple[str, Marks]


class Options(NamedTuple):
    """How the user wants a diff shown."""

    view: View = "split"
    exact: bool = False
    constants: bool = False


class Text:
    """One side as it is shown, with the aliases and functions in it."""

    def __init__(self, text: bytes, title: str, language: Language, constants: bool) -> None:
        self.title = title
        shown = text if constants else shorten_constants(text)
        self.lines = Lines(shown)
        table = alias_table(shown) if language.has_aliases else {}
        self.aliases = {name.decode(errors="replace"): hash(value) for name, value in table.items()}
        functions = [path[-1] for path in paths(shown, language) if not holds_symbols(path[-1].op)]
        self._functions = [(self.lines.line_at(each.start), self.lines.line_at(each.end)) for each in functions]

    def function_around(self, line: int) -> int | None:
        """The first line of the function that holds `line`."""
        index = bisect_right(self._functions, (line, 1 << 60)) - 1
        return self._functions[index][0] if index >= 0 and line < self._functions[index][1] else None


class Document:
    """All that a view needs to draw a step. A side is 0 for before, and 1 for after."""

    def __init__(self, sides: Sides, titles: tuple[str, str], banner: list[Line], options: Options) -> None:
        self.texts = [
            None if text is None else Text(text, title, sides.language, options.constants)
            for text, title in zip((sides.before, sides.after), titles, strict=True)
        ]
        self.language = sides.language
        self.banner = banner
        self.exact = options.exact
        self.diff: Diff | None = None
        self.comparison: Comparison | None = None
        """None for a plain text diff, and where the two texts are equal."""
        self.pending = sides.before is not None and sides.after is not None
        """The diff, or its groups, are still being worked out."""
        self.diagnostics: dict[int, list[tuple[str, str]]] = {}
        """The severity and message of the diagnostics about a line of the last side."""
        self._rows: dict[View, Rows] = {}
        self._folds: dict[View, list[tuple[int, int]]] = {}
        self._last_pair: tuple[tuple[int, int, bool], list[Marked]] | None = None
        """The two sides of a row are marked together, and asked for one after the other."""

    @property
    def size(self) -> int:
        """About how much memory it takes, for the cache."""
        return sum(len(text.lines.text) + _BYTES_PER_ROW * len(text.lines) for text in self.texts if text)

    @property
    def last_side(self) -> int:
        return 1 if self.texts[1] else 0

    @property
    def changes(self) -> Changes | None:
        return self.comparison.changes if self.comparison else None

    def without_groups(self) -> "Document":
        """A copy to show meanwhile. Sending the document itself to another process works the groups out."""
        early = copy.copy(self)
        early.comparison = None
        early.pending = True
        return early

    def rows(self, view: View) -> Rows:
        if not self.diff:
            text = self.texts[self.last_side]
            return one_side(len(text.lines) if text else 0, after=bool(self.last_side))
        if view not in self._rows:
            shows_both = view in ("split", "unified")
            replacements = self.comparison.replacements if self.comparison and shows_both else None
            self._rows[view] = arrange(self.diff, view, replacements)
        return self._rows[view]

    def rows_with_diagnostics(self, view: View) -> list[int]:
        rows = (self.rows(view).row_of(line, after=bool(self.last_side)) for line in self.diagnostics)
        return sorted(row for row in rows if row is not None)

    def folds(self, view: View) -> list[tuple[int, int]]:
        if view in self._folds:
            return self._folds[view]
        folds = quiet_stretches(self.rows(view).kinds, self.rows_with_diagnostics(view))
        if self.diff:  # Until then, the rows are those of one side.
            self._folds[view] = folds
        return folds

    def kind(self, side: int, line: int) -> int:
        if not self.diff:
            return SAME
        return self.diff.after_kinds[line] if side else self.diff.before_kinds[line]

    def partner(self, side: int, line: int) -> int:
        if not self.diff:
            return -1
        return self.diff.after_partners[line] if side else self.diff.before_partners[line]

    def shown(self, side: int, line: int, locations: bool, beside: int = -1) -> Marked:
        """A line as it is displayed, and its changed tokens. `beside` is the line next to it in a plain text diff."""
        counterpart = self._counterpart(side, line, beside)
        if counterpart < 0:
            return self._line(side, line, locations), []
        line_before, line_after = (counterpart, line) if side else (line, counterpart)
        if self._last_pair is None or self._last_pair[0] != (line_before, line_after, locations):
            self._last_pair = (line_before, line_after, locations), self._marked(line_before, line_after, locations)
        return self._last_pair[1][side]

    def _marked(self, line_before: int, line_after: int, locations: bool) -> list[Marked]:
        before, after = self.texts
        assert before and after and self.diff
        rewired = self.diff.rewired.get(line_after, frozenset())
        for with_locations in (locations, True):  # A hidden location is shown where it is all that changed.
            texts = self._line(0, line_before, with_locations), self._line(1, line_after, with_locations)
            marks = changed_tokens(*texts, rewired, (before.aliases, after.aliases), self.exact)
            if any(marks):
                break
        return list(zip(texts, marks if self.diff.attributes_compared else ([], []), strict=True))

    def _counterpart(self, side: int, line: int, beside: int) -> int:
        """The line to mark this one against, or -1."""
        partner = self.partner(side, line)
        if self.kind(side, line) in (CHANGED, MOVED_AND_CHANGED):
            return partner
        return beside if self.exact and partner < 0 else -1

    def plain(self, side: int, line: int, locations: bool) -> str:
        """As `shown`, for where marks cannot be drawn."""
        text = self._line(side, line, locations=True)
        return text if locations or " loc(" not in text else self.shown(side, line, locations)[0]

    def _line(self, side: int, line: int, locations: bool) -> str:
        text = self.texts[side]
        raw = text.lines[line] if text else b""
        keep = locations or raw.startswith(b"#loc")
        return inert((raw if keep else without_locations(raw)).decode(errors="replace"))
