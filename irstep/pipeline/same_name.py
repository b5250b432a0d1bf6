"""Tells apart ops that have the same name and symbol, such as initializers or the modules inside executables."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from irstep.ir.units import likeness, masked_lines, symbols_in
from irstep.pipeline.texts import Texts
from irstep.pipeline.tracked_op import TrackedOp
from irstep.pipeline.versions import Version

_TOO_COMMON = 16
"""A symbol or line that more ops share than this singles out none of them."""

Features = frozenset[bytes]


class Closest(NamedTuple):
    """The ops that tie for being most like some text, and how alike they are, from 0 to 1."""

    ops: list[TrackedOp]
    likeness: float


class _Index:
    """Finds ops by their rare features, so that a search among thousands reads a handful."""

    def __init__(self, features_of: Callable[[Version], Features], ops: dict[TrackedOp, None]) -> None:
        self._features_of = features_of
        self._features: dict[TrackedOp, Features] = {}
        self._holders: defaultdict[bytes, dict[TrackedOp, None]] = defaultdict(dict)
        self.unread = dict(ops)

    def forget(self, tracked: TrackedOp) -> None:
        self.unread.pop(tracked, None)
        for feature in self._features.pop(tracked, ()):
            del self._holders[feature][tracked]

    def closest(self, version: Version, likely: list[TrackedOp]) -> Closest:
        """Among the `likely` ops, which come first in a tie, and all that share a rare feature with `version`."""
        for tracked in list(self.unread):
            self._read(tracked)
        features = self._features_of(version)
        candidates = dict.fromkeys(likely)
        for feature in sorted(features):
            if len(holders := self._holders.get(feature, {})) <= _TOO_COMMON:
                candidates.update(holders)
        return self.closest_among(features, candidates)

    def closest_among(self, features: Features, candidates: Iterable[TrackedOp]) -> Closest:
        scores = {tracked: likeness(features, self._read(tracked)) for tracked in candidates}
        best = max(scores.values())
        return Closest([tracked for tracked, score in scores.items() if score == best], best)

    def _read(self, tracked: TrackedOp) -> Features:
        if tracked in self.unread:
            del self.unread[tracked]
            self._features[tracked] = self._features_of(tracked.printed)
            for feature in self._features[tracked]:
                self._holders[feature][tracked] = None
        return self._features[tracked]


class SameName:
    """The ops of one name and symbol. Their texts are read only once they have to be told apart."""

    __slots__ = ("_by_lines", "_by_symbols", "_texts", "latest", "ops")

    def __init__(self, texts: Texts) -> None:
        self.ops: dict[TrackedOp, None] = {}
        self.latest: TrackedOp | None = None
        """The one that was last printed by itself."""
        self._texts = texts
        self._by_symbols: _Index | None = None
        self._by_lines: _Index | None = None

    def add(self, tracked: TrackedOp) -> None:
        self.ops[tracked] = None
        for index in (self._by_symbols, self._by_lines):
            if index:
                index.unread[tracked] = None

    def remove(self, tracked: TrackedOp) -> None:
        del self.ops[tracked]
        if self.latest is tracked:
            self.latest = None
        if not self.ops:
            self._by_symbols = self._by_lines = None
        for index in (self._by_symbols, self._by_lines):
            if index:
                index.forget(tracked)

    def is_crowded(self) -> bool:
        return len(self.ops) > _TOO_COMMON

    def closest_by_symbols(self, version: Version) -> Closest:
        self._by_symbols = self._by_symbols or _Index(self._symbols, self.ops)
        return self._by_symbols.closest(version, self._likely())

    def closest_by_lines(self, version: Version, among: list[TrackedOp]) -> Closest:
        """In a crowd, `among` may lack ops that tie with those in it, so the rest are searched too."""
        self._by_lines = self._by_lines or _Index(self._lines, self.ops)
        if not self.is_crowded():
            return self._by_lines.closest_among(self._lines(version), among)
        return self._by_lines.closest(version, among)

    def _likely(self) -> list[TrackedOp]:
        """A pipeline goes on with the op that it last ran on, or moves to the next one."""
        first = self.latest or next(iter(self.ops))
        likely = [first]
        if first.next_of_same_name in self.ops and first.next_of_same_name:
            likely.append(first.next_of_same_name)
        return likely if self.is_crowded() else [*likely, *self.ops]

    def _symbols(self, version: Version) -> Features:
        """Without the op's own symbol, which they all share."""
        span = version.span
        return symbols_in(self._texts.ir(version.dump), span.start, span.end) - {b"@" + span.symbol.encode()}

    def _lines(self, version: Version) -> Features:
        return masked_lines(self._texts.expanded(version))
