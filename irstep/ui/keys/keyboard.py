"""Sends each key to the prompt if one is open, and else through the key table to its handler."""

from collections.abc import Iterable

from irstep.ui.keys.action import Action
from irstep.ui.keys.dispatcher import Dispatcher
from irstep.ui.keys.parser import KeyParser
from irstep.ui.keys.prompt import Prompt


class Keyboard:
    """Everything that is being typed: a count, the start of a sequence, or a line."""

    def __init__(self, actions: Iterable[Action], dispatcher: Dispatcher) -> None:
        self.parser = KeyParser(actions)
        self.prompt = Prompt()
        self._dispatcher = dispatcher

    def press(self, key: str, character: str | None) -> None:
        """`key` is Textual's name for it. The table names a printable key by its character, except for space."""
        if self.prompt.is_open:
            self.prompt.press(key, character)
        elif pressed := self.parser.press(character if character and character != " " else key):
            self._dispatcher.perform(pressed.action.name, pressed.repeat)

    def start_command(self, text: str) -> None:
        """Opens the `:` prompt with this much typed already."""
        self.prompt.open(":", self._dispatcher.run_command, text)

    def do_command(self) -> None:
        self.start_command("")
