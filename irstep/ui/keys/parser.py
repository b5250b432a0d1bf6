"""Turns key presses into actions. Textual's bindings have neither counts nor sequences."""

from collections.abc import Iterable

from irstep.ui.actions import Action

_LARGEST_COUNT = 10**8


class KeyParser:
    def __init__(self, actions: Iterable[Action]) -> None:
        self._bindings = {tuple(keys.split(" ")): action for action in actions for keys in action.keys}
        self.typed: tuple[str, ...] = ()
        self.count = 0

    def press(self, key: str) -> tuple[Action, int] | None:
        """The action that the key completes, and its count: 0 if none was typed."""
        if not self.typed and key in "0123456789" and len(key) == 1 and (self.count or key != "0"):
            self.count = min(_LARGEST_COUNT, self.count * 10 + int(key))
            return None
        cancels = key == "escape" and (self.typed or self.count)
        self.typed += (key,)
        action, count = self._bindings.get(self.typed), self.count
        if not action and not cancels and self.choices():
            return None
        self.typed, self.count = (), 0
        return (action, count) if action and not cancels else None

    def choices(self) -> list[tuple[str, Action]]:
        """The keys that can come next."""
        length = len(self.typed)
        return [
            (keys[length], a) for keys, a in self._bindings.items() if keys[:length] == self.typed and keys[length:]
        ]
