"""Turns text and roles into strips, in the current theme. Text is never parsed as markup."""

from collections.abc import Iterable, Sequence
from functools import cache

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.theme import BUILTIN_THEMES
from textual.theme import Theme as TextualTheme

from irstep.ir.display import inert
from irstep.report import paint
from irstep.report.listing import Part
from irstep.report.theme import Theme

_FLAGS = ((paint.REFERENCE, "reference"), (paint.MARKED, "marked"), (paint.FOUND, "found"), (paint.CURSOR, "cursor"))
_LONGEST_LEXED = 4000


class Brush:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.style = cache(self._style)
        self._code_style = cache(self._style_of_code)

    def text(self, text: str, *roles: str) -> Segment:
        return Segment(text, self.style(*roles))

    def parts(self, parts: Iterable[Part], row: str = "text", found: Iterable[str] = ()) -> list[Segment]:
        segments = []
        for raw, role in parts:
            text = inert(raw)
            if role == "code" or any(word in text for word in found):
                codes = bytearray(paint.syntax(text) if role == "code" and len(text) < _LONGEST_LEXED else len(text))
                paint.flag(codes, spans_of(text, found), paint.FOUND)
                segments += self.coded(text, codes, row, "text" if role == "code" else role)
            elif text:
                segments.append(Segment(text, self.style(row, role)))
        return segments

    def coded(self, text: str, codes: bytearray, row: str, plain: str = "text") -> list[Segment]:
        style = self._code_style
        return [Segment(part, style(row, plain, code)) for part, code in paint.runs(text, codes)]

    def fit(self, segments: Sequence[Segment], width: int, row: str = "text", start: int = 0) -> Strip:
        strip = Strip(segments)
        return (strip.crop(start, start + width) if start else strip).adjust_cell_length(max(0, width), self.style(row))

    def bar(self, left: Sequence[Part], right: Sequence[Part], width: int, row: str) -> Strip:
        """`left` gives way to `right` where they do not both fit."""
        end = Strip(self.parts(right, row))
        return self.fit([*self.fit(self.parts(left, row), width - end.cell_length, row), *end], width, row)

    def _style(self, *roles: str) -> Style:
        styles = self.theme.styles
        return Style.combine([styles["text"], *(styles[role] for role in roles if role != "text")])

    def _style_of_code(self, row: str, plain: str, code: int) -> Style:
        role = paint.ROLES[code & paint.ROLE_MASK]
        return self.style(row, plain, role, *(name for flag, name in _FLAGS if code & flag))


def spans_of(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for word in filter(None, words):
        end = 0
        while (start := text.find(word, end)) >= 0 and len(spans) < 200:
            spans.append((start, end := start + len(word)))
    return spans


def textual_theme(theme: Theme) -> TextualTheme:
    """For the command palette, which Textual draws itself."""
    text, accent, bar = (theme.styles[role] for role in ("text", "accent", "bar"))
    if not (text.bgcolor and text.bgcolor.triplet and text.color and accent.color and bar.bgcolor):
        return BUILTIN_THEMES["ansi-dark" if theme.dark else "ansi-light"]
    background, foreground, primary, surface = (
        color.get_truecolor().hex for color in (text.bgcolor, text.color, accent.color, bar.bgcolor)
    )
    return TextualTheme(
        f"irstep-{theme.name}", primary, foreground=foreground, background=background, surface=surface, dark=theme.dark
    )
