"""The widgets that only show what they are given: the top and bottom bars, the rule and the menu."""

from collections.abc import Callable

from textual.strip import Strip
from textual.widget import Widget


class Bar(Widget):
    ALLOW_SELECT = False

    def __init__(self, name: str, draw: Callable[[int, int], Strip]) -> None:
        """`draw` gives line y at a width."""
        super().__init__(id=name)
        self._draw = draw

    def render_line(self, y: int) -> Strip:
        return self._draw(y, self.size.width)
