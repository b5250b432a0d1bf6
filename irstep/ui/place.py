"""Small types for where the cursor is and which way it goes."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from irstep.pipeline.side import Side


class Place(NamedTuple):
    """A line of one side, from 0. With no column, the cursor goes to the line's first word."""

    side: Side
    line: int
    column: int | None = None


class Direction(IntEnum):
    """The value is what one move adds to a row number."""

    FORWARD = 1
    BACKWARD = -1

    @property
    def opposite(self) -> "Direction":
        return Direction(-self)

    def beyond(self, start: int, ascending: Sequence[int]) -> list[int]:
        """The numbers that lie this way from `start`, nearest first."""
        if self is Direction.FORWARD:
            return [number for number in ascending if number > start]
        return [number for number in reversed(ascending) if number < start]
