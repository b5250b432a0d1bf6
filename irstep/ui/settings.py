"""The user's config.toml: the theme to start with, and key bindings."""

import re
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_config_path

from irstep.errors import IrstepError
from irstep.report.theme import read_toml, theme_files
from irstep.ui.actions import ACTIONS, Action

_NAMED_KEY = re.compile(
    r"(?:(?:ctrl|shift|alt)\+)*(?:.|f\d+|space|enter|escape|tab|backspace|delete|insert|home|end|page(?:up|down)"
    r"|up|down|left|right)"
)


class Settings(NamedTuple):
    theme: str = "dark"
    actions: tuple[Action, ...] = ACTIONS
    themes_folder: Path | None = None


def load_settings() -> Settings:
    folder = user_config_path("irstep")
    path = folder / "config.toml"
    data = read_toml(path) if path.exists() else {}
    theme, keys = data.pop("theme", "dark"), data.pop("keys", {})
    for key in data:
        raise IrstepError(f"{path}: {key}: expected theme or [keys]")
    if not isinstance(theme, str) or theme not in theme_files(folder / "themes"):
        raise IrstepError(f"{path}: theme: expected one of {', '.join(theme_files(folder / 'themes'))}")
    if not isinstance(keys, dict):
        raise IrstepError(f"{path}: keys: expected a table of actions and their keys")
    return Settings(theme, _rebound(path, keys), folder / "themes")


def _rebound(path: Path, chosen: dict[str, object]) -> tuple[Action, ...]:
    """A key that the user binds is taken from the action that had it."""
    bound: dict[str, tuple[str, ...]] = {}
    owners: dict[str, str] = {}
    for name, value in chosen.items():
        if not any(action.name == name for action in ACTIONS):
            raise IrstepError(f"{path}: keys.{name}: no such action; F1 lists them")
        sequences = value if isinstance(value, list) else [value]
        for keys in sequences:
            if (
                not isinstance(keys, str)
                or not all(map(_NAMED_KEY.fullmatch, keys.split(" ")))
                or keys[0] in "123456789"
            ):
                raise IrstepError(f'{path}: keys.{name}: {keys!r} is not a key sequence, such as "ctrl+n" or "g d"')
            if rival := next((owner for other, owner in owners.items() if _clash(keys, other)), None):
                raise IrstepError(f"{path}: keys.{name}: {keys!r} clashes with keys.{rival}")
            owners[keys] = name
        bound[name] = tuple(map(str, sequences))
    return tuple(
        action._replace(
            keys=bound.get(action.name, tuple(k for k in action.keys if not any(_clash(k, o) for o in owners)))
        )
        for action in ACTIONS
    )


def _clash(one: str, other: str) -> bool:
    return f"{one} ".startswith(f"{other} ") or f"{other} ".startswith(f"{one} ")
