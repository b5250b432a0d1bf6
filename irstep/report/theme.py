"""Themes: a Rich style for each role, read from a TOML file."""

import tomllib
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from rich.errors import StyleSyntaxError
from rich.style import Style

from irstep.errors import IrstepError

BUILT_IN = Path(str(import_module("irstep.themes").__file__)).parent


class Theme(NamedTuple):
    """A style for each role, such as `added` or `dim`."""

    name: str
    dark: bool
    styles: dict[str, Style]

    def without_color(self) -> "Theme":
        return self._replace(styles={role: style.without_color for role, style in self.styles.items()})


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig", errors="replace"))
    except tomllib.TOMLDecodeError as error:
        raise IrstepError(f"{path}: {error}") from None


def theme_files(user_folder: Path | None) -> dict[str, Path]:
    """A user's theme takes the place of a built-in one of the same name."""
    paths = sorted(BUILT_IN.glob("*.toml"))
    if user_folder:
        paths += sorted(user_folder.glob("*.toml"))
    return {path.stem: path for path in paths}


def load_theme(name: str, user_folder: Path | None = None) -> Theme:
    files = theme_files(user_folder)
    if name not in files:
        raise IrstepError(f"there is no theme {name!r}; choose from {', '.join(files)}")
    path = files[name]
    data = read_toml(path)
    base_name = data.pop("base", "dark")
    if not isinstance(base_name, str) or base_name not in theme_files(None):
        raise IrstepError(f"{path}: base: expected one of {', '.join(theme_files(None))}")
    base = None if path == BUILT_IN / "dark.toml" else load_theme(base_name)
    dark = data.pop("dark", base.dark if base else True)
    if not isinstance(dark, bool):
        raise IrstepError(f"{path}: dark: expected true or false")
    return Theme(name, dark, _styles(path, data, base))


def _styles(path: Path, sections: dict[str, Any], base: Theme | None) -> dict[str, Style]:
    """Only the dark theme has no base, so it decides which roles there are."""
    styles = dict(base.styles) if base else {}
    for section, roles in sections.items():
        if section not in ("chrome", "syntax", "diff") or not isinstance(roles, dict):
            raise IrstepError(f"{path}: {section}: expected base, dark, [chrome], [syntax] or [diff]")
        for role, value in roles.items():
            if base and role not in base.styles:
                raise IrstepError(f"{path}: {section}.{role}: no such role; see {BUILT_IN / 'dark.toml'}")
            try:
                styles[role] = Style.parse(str(value))
            except StyleSyntaxError as error:
                raise IrstepError(f"{path}: {section}.{role}: {error}") from None
    return styles
