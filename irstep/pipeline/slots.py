"""An op that passes run on, and its last known state."""

from collections.abc import Iterator

from irstep.pipeline.paths import Level, Place
from irstep.pipeline.steps import Step
from irstep.pipeline.versions import Piece, Version

Key = tuple[str, str]
"""An op's name and symbol."""


class Slot:
    """One op, through all the dumps of it that come before the next dump of an op around it."""

    __slots__ = (
        "children",
        "first",
        "hole",
        "key",
        "lost",
        "parent",
        "piece",
        "place",
        "symbols",
        "touched",
        "waiting",
    )

    def __init__(self, key: Key, piece: Piece, parent: "Slot | None" = None, position: int = 0) -> None:
        self.key = key
        self.place: Place = Place(Level(*key, position), parent.place if parent else None)
        self.piece = piece
        self.hole = piece
        """Where the op stands in its parent's piece."""
        self.parent = parent
        self.children: list[Slot] | None = None
        self.touched: dict[Slot, None] = {}
        """The children that are newer than `piece`, or hold something that is."""
        self.lost = False
        """Its last dump was cut off."""
        self.symbols: frozenset[bytes] | None = None
        self.waiting: Step | None = None
        """The step whose result the next dump of this op shows."""
        self.first: Version | None = None
        """The state in which the pass on its parent left it."""

    def ancestry(self) -> Iterator["Slot"]:
        slot: Slot | None = self
        while slot:
            yield slot
            slot = slot.parent

    def version(self) -> Version | None:
        return None if any(slot.lost for slot in self.ancestry()) else self._version()

    def _version(self) -> Version | None:
        patches = []
        for child in self.touched:
            if not (version := child._version()):
                return None
            patches.append((child.hole, version))
        return None if self.lost else patched(self.piece, patches)


def patched(piece: Piece, patches: list[tuple[Piece, Version]]) -> Version:
    return Version(piece, tuple(sorted(patches, key=lambda patch: patch[0].start)) if patches else ())
