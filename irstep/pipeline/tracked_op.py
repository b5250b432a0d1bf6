"""An op that passes run on, and its last known state."""

from collections.abc import Iterator

from irstep.pipeline.paths import Level, Place
from irstep.pipeline.steps import Step
from irstep.pipeline.versions import Piece, Version

Key = tuple[str, str]
"""An op's name and symbol."""


class TrackedOp:
    """One op, through all the dumps of it that come before the next dump of an op around it."""

    __slots__ = (
        "children",
        "first",
        "hole",
        "is_cut_off",
        "key",
        "newer_children",
        "parent",
        "piece",
        "place",
        "symbols",
        "waiting_step",
    )

    def __init__(self, key: Key, piece: Piece, parent: "TrackedOp | None" = None, position: int = 0) -> None:
        self.key = key
        self.place: Place = Place(Level(*key, position), parent.place if parent else None)
        self.piece = piece
        self.hole = piece
        """Where the op stands in its parent's piece."""
        self.parent = parent
        self.children: list[TrackedOp] | None = None
        self.newer_children: dict[TrackedOp, None] = {}
        """The children that are newer than `piece`, or hold something that is."""
        self.is_cut_off = False
        """Its last dump was cut off."""
        self.symbols: frozenset[bytes] | None = None
        self.waiting_step: Step | None = None
        """The step whose result the next dump of this op shows."""
        self.first: Version | None = None
        """The state in which the pass on its parent left it."""

    def ancestry(self) -> Iterator["TrackedOp"]:
        tracked: TrackedOp | None = self
        while tracked:
            yield tracked
            tracked = tracked.parent

    def version(self) -> Version | None:
        return None if any(tracked.is_cut_off for tracked in self.ancestry()) else self._version()

    def _version(self) -> Version | None:
        patches = []
        for child in self.newer_children:
            if not (version := child._version()):
                return None
            patches.append((child.hole, version))
        return None if self.is_cut_off else patched(self.piece, patches)


def patched(piece: Piece, patches: list[tuple[Piece, Version]]) -> Version:
    return Version(piece, tuple(sorted(patches, key=lambda patch: patch[0].start)) if patches else ())
