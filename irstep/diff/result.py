"""A diff: for each line of each side, its kind and its partner. Lines count from 0."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

SAME, CHANGED, MOVED, MOVED_AND_CHANGED, ADDED, REMOVED = b"=~>}+-"
SPELLING = ord(".")
"""A line on one side only that is no change: a blank, an alias, what generic form spells out."""

KIND_NAMES = {
    SAME: "same",
    SPELLING: "same",
    CHANGED: "changed",
    MOVED: "moved",
    MOVED_AND_CHANGED: "moved",
    ADDED: "added",
    REMOVED: "removed",
}
_OUT_OF_LINE = re.compile(rb"[^=~]+")


class Counts(NamedTuple):
    added: int
    removed: int
    changed: int
    moved: int


class Stretch(NamedTuple):
    before: range
    after: range
    aligned: bool
    """Whether the lines pair up one by one; if not, each is removed, added or moved."""


Replacements = dict[int, Stretch]
"""For the first line of a removed op: its lines, and those of the ops that stand in its place."""


class Diff(NamedTuple):
    before_kinds: bytes
    after_kinds: bytes
    before_partners: "array[int]"
    after_partners: "array[int]"
    rewired: dict[int, frozenset[int]]
    """For a changed line after, which of its `%` names are operands that now come from elsewhere."""
    ops: Counter[str]
    """By how many each op's count rose or fell."""
    attributes_compared: bool = True

    @property
    def counts(self) -> Counts:
        old, new = self.before_kinds, self.after_kinds
        return Counts(new.count(ADDED), old.count(REMOVED), new.count(CHANGED), new.count(MOVED) + new.count(b"}"))

    @property
    def dialects(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for name, change in self.ops.items():
            totals[dialect_of(name)] += change
        return totals

    def stretches(self) -> Iterator[Stretch]:
        breaks: dict[int, list[int]] = {}
        for side, kinds in enumerate((self.before_kinds, self.after_kinds)):
            skipped = 0
            for found in _OUT_OF_LINE.finditer(kinds):
                length = found.end() - found.start()
                breaks.setdefault(found.start() - skipped, [0, 0])[side] = length
                skipped += length
        old = new = passed = 0
        for aligned, (old_length, new_length) in sorted(breaks.items()):
            if run := aligned - passed:
                yield Stretch(range(old, old := old + run), range(new, new := new + run), aligned=True)
            yield Stretch(range(old, old := old + old_length), range(new, new := new + new_length), aligned=False)
            passed = aligned
        if old < len(self.before_kinds):
            yield Stretch(range(old, len(self.before_kinds)), range(new, len(self.after_kinds)), aligned=True)

    def rows(self) -> Iterator[dict[str, object]]:
        """Every line once, numbered from 1. A moved op has its row where it stands after."""
        for stretch in self.stretches():
            for line in () if stretch.aligned else stretch.before:
                if self.before_partners[line] < 0:
                    yield {"before": line + 1, "after": None, "kind": KIND_NAMES[self.before_kinds[line]]}
            for line in stretch.after:
                kind = self.after_kinds[line]
                row = {"before": self.after_partners[line] + 1 or None, "after": line + 1, "kind": KIND_NAMES[kind]}
                yield {**row, "edited": True} if kind == MOVED_AND_CHANGED else dict(row)


def dialect_of(op: str) -> str:
    """The printer leaves the dialect out where the enclosing op implies it."""
    dialect, dot, _ = op.partition(".")
    return dialect if dot else {"module": "builtin", "return": "func", "call": "func", "func": "func"}.get(op, "other")
