"""The line typed after `:` or `/`.

It is fed keys, not given the focus like an Input, so that what is typed ahead cannot arrive before it is ready.
"""

import re
from collections import defaultdict


class Prompt:
    def __init__(self) -> None:
        self.sign = ""
        """Empty while nothing is being typed."""
        self.text = ""
        self._history: defaultdict[bool, list[str]] = defaultdict(list)
        self._recalled = 0

    def open(self, sign: str, text: str = "") -> None:
        self.sign, self.text, self._recalled = sign, text, 0

    def press(self, key: str, character: str | None) -> tuple[str, str] | None:
        """The sign and the text, once Enter ends it."""
        sign, history = self.sign, self._history[self.sign == ":"]
        if key == "enter":
            self.sign = ""
            history += [self.text] * bool(self.text)
            return sign, self.text
        if key in ("escape", "ctrl+c") or (key == "backspace" and not self.text):
            self.sign = ""
        elif key in ("up", "down"):
            self._recalled = max(0, min(len(history), self._recalled + (1 if key == "up" else -1)))
            self.text = history[-self._recalled] if self._recalled else ""
        elif key in ("backspace", "ctrl+w", "ctrl+u"):
            self.text = re.sub({"backspace": r".\Z", "ctrl+w": r"\S*\s*\Z", "ctrl+u": ".*"}[key], "", self.text)
        elif character:
            self.text += character
        return None
