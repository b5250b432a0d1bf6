"""Where an op stands in the program: the ops from the top module down to it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irstep.ir.outline import OpSpan


class Level(NamedTuple):
    """One op on a path."""

    op: str
    """Its name, without `builtin.`."""
    symbol: str = ""
    position: int = 0
    """Which one it is among the siblings with the same name and symbol, counted from 0."""

    @property
    def full_op(self) -> str:
        """The name as a pass pipeline spells it."""
        return "builtin.module" if self.op == "module" else self.op

    def __str__(self) -> str:
        symbol = f" @{self.symbol}" if self.symbol else ""
        position = f"#{self.position + 1}" if self.position else ""
        return self.op + symbol + position


OpPath = tuple[Level, ...]

UNKNOWN_TOP = Level("...")
"""Starts the path of an op that no dump has shown inside its module."""


def path_text(path: OpPath) -> str:
    """Such as `module/hal.executable @a/hal.executable.variant @b/module/util.initializer#2`."""
    return "/".join(map(str, path))


def with_levels(siblings: Iterable[OpSpan]) -> Iterator[tuple[Level, OpSpan]]:
    seen: Counter[tuple[str, str]] = Counter()
    for span in siblings:
        yield Level(span.op, span.symbol, seen[span.op, span.symbol]), span
        seen[span.op, span.symbol] += 1


class Place:
    """The end of a path. Steps share it, so they all learn its parent when a later dump shows that."""

    __slots__ = ("level", "parent")

    def __init__(self, level: Level, parent: "Place | None" = None) -> None:
        self.level = level
        self.parent = parent

    def path(self) -> OpPath:
        if self.parent:
            return (*self.parent.path(), self.level)
        return (self.level,) if self.level.op == "module" else (UNKNOWN_TOP, self.level)
