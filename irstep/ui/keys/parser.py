"""Turns key presses into actions. Textual's bindings have neither counts nor sequences."""

from collections.abc import Iterable
from typing import NamedTuple

from irstep.ui.keys.action import Action

_LARGEST_COUNT = 10**8


class Pressed(NamedTuple):
    """A complete key sequence."""

    action: Action
    repeat: int | None
    """The count that was typed before it."""


class KeyParser:
    """Holds a count and the first keys of a sequence until the sequence is complete."""

    def __init__(self, actions: Iterable[Action]) -> None:
        self._bindings = {tuple(keys.split(" ")): action for action in actions for keys in action.keys}
        self.typed: tuple[str, ...] = ()
        self.count = 0

    def press(self, key: str) -> Pressed | None:
        if self._continues_count(key):
            self.count = min(_LARGEST_COUNT, self.count * 10 + int(key))
            return None
        if key == "escape" and (self.typed or self.count):
            self._start_over()
            return None
        self.typed += (key,)
        action = self._bindings.get(self.typed)
        pressed = Pressed(action, self.count or None) if action else None
        if pressed or not self.choices():
            self._start_over()
        return pressed

    def choices(self) -> list[tuple[str, Action]]:
        """The keys that can come next."""
        length = len(self.typed)
        return [
            (keys[length], action)
            for keys, action in self._bindings.items()
            if len(keys) > length and keys[:length] == self.typed
        ]

    def _continues_count(self, key: str) -> bool:
        if self.typed or len(key) != 1:
            return False
        return key in "123456789" or (key == "0" and self.count > 0)

    def _start_over(self) -> None:
        self.typed = ()
        self.count = 0
