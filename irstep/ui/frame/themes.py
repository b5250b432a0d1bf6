"""Choosing the theme, and Textual's form of it."""

import os
from collections.abc import Callable
from pathlib import Path

from textual.theme import BUILTIN_THEMES
from textual.theme import Theme as TextualTheme

from irstep.errors import IrstepError
from irstep.report.theme import Theme, load_theme, theme_files
from irstep.ui.keys.action import Typed
from irstep.ui.state import State


class Themes:
    """Loads the theme that the user asks for, and hands it to `apply`."""

    def __init__(self, state: State, name: str, folder: Path | None, apply: Callable[[Theme], None]) -> None:
        self._state = state
        self._name = name
        self._folder = folder
        self._apply = apply

    def do_cycle_theme(self) -> None:
        names = list(theme_files(self._folder))
        following = names.index(self._name) + 1 if self._name in names else 0
        self._use(names[following % len(names)])
        self._state.say(f"{self._name} theme")

    def command_theme(self, typed: Typed) -> None:
        if not typed.words:
            raise IrstepError(f"name a theme: {', '.join(theme_files(self._folder))}")
        self._use(typed.words)

    def _use(self, name: str) -> None:
        self._apply(theme_to_show(name, self._folder))
        self._name = name


def theme_to_show(name: str, folder: Path | None) -> Theme:
    theme = load_theme(name, folder)  # Also under NO_COLOR, so that a wrong name is reported.
    return load_theme("terminal").without_color() if os.environ.get("NO_COLOR") else theme


def textual_theme(theme: Theme) -> TextualTheme:
    """For the command palette, which Textual draws itself."""
    background = theme.styles["text"].bgcolor
    foreground = theme.styles["text"].color
    primary = theme.styles["accent"].color
    surface = theme.styles["bar"].bgcolor
    if not (background and background.triplet and foreground and primary and surface):
        return BUILTIN_THEMES["ansi-dark" if theme.dark else "ansi-light"]
    return TextualTheme(
        f"irstep-{theme.name}",
        primary=primary.get_truecolor().hex,
        foreground=foreground.get_truecolor().hex,
        background=background.get_truecolor().hex,
        surface=surface.get_truecolor().hex,
        dark=theme.dark,
    )
