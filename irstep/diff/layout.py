"""Arranges a diff's lines in rows, side by side or one above the other, and finds the stretches to fold."""

import re
from array import array
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from irstep.diff.result import CHANGED, SAME, SPELLING, Diff

View = Literal["split", "unified", "before", "after"]
NONE = -1
_QUIET = re.compile(rb"[=.]+")
_ALIGNED_RUN = re.compile(rb"=+|~")
_CONTEXT = 3


class Rows(NamedTuple):
    before: "array[int]"
    after: "array[int]"
    """The line of each side in each row, or NONE."""
    kinds: bytes

    def row_of(self, line: int, after: bool) -> int | None:
        try:
            return None if line == NONE else (self.after if after else self.before).index(line)
        except ValueError:
            return None


def one_side(count: int, after: bool, kinds: bytes | None = None) -> Rows:
    lines, nothing = array("i", range(count)), array("i", [NONE]) * count
    return Rows(*((nothing, lines) if after else (lines, nothing)), kinds or bytes([SAME]) * count)


def arrange(diff: Diff, view: View) -> Rows:
    """In the split view a removed op stands beside the ops that took its place."""
    if view in ("before", "after"):
        kinds = diff.after_kinds if view == "after" else diff.before_kinds
        return one_side(len(kinds), view == "after", kinds)
    return _side_by_side(diff) if view == "split" else _one_above_the_other(diff)


def _side_by_side(diff: Diff) -> Rows:
    old: list[int] = []
    new: list[int] = []
    for stretch in diff.stretches():
        for before, after, _ in (stretch,) if stretch.aligned or not stretch.after else diff.replacements(stretch):
            old += before
            new += after
            if surplus := len(old) - len(new):
                (new if surplus > 0 else old).extend([NONE] * abs(surplus))
    # With NONE as an index, a missing line gets the kind at the end. Of two kinds in a row, a change counts.
    before_kinds, after_kinds = diff.before_kinds + b".", diff.after_kinds + b"."
    kinds = [kind if (kind := after_kinds[b]) != SPELLING else before_kinds[a] for a, b in zip(old, new, strict=True)]
    return Rows(array("i", old), array("i", new), bytes(kinds))


def _one_above_the_other(diff: Diff) -> Rows:
    old: list[int] = []
    new: list[int] = []

    def add(before: Sequence[int], after: Sequence[int]) -> None:
        old.extend([*before, *[NONE] * len(after)])
        new.extend([*[NONE] * len(before), *after])

    for stretch in diff.stretches():
        if not stretch.aligned:
            for before, after, _ in diff.replacements(stretch):
                add(before, after)
            continue
        for run in _ALIGNED_RUN.finditer(diff.after_kinds[stretch.after.start : stretch.after.stop]):
            before, after = (lines[run.start() : run.end()] for lines in (stretch.before, stretch.after))
            if run[0] == b"~":
                add(before, after)
            else:
                old += before
                new += after
    kinds = [diff.after_kinds[b] if b != NONE else diff.before_kinds[a] for a, b in zip(old, new, strict=True)]
    return Rows(array("i", old), array("i", new), bytes(kinds))


def quiet_stretches(kinds: bytes, keep: Iterable[int] = ()) -> list[tuple[int, int]]:
    """The rows to fold: what did not change, less some context and `keep`. If nothing changed, nothing folds."""
    stretches, marked = [], bytearray(kinds)
    for row in keep:
        marked[row] = CHANGED
    for run in _QUIET.finditer(marked):
        start = run.start() + _CONTEXT if run.start() else 0
        end = run.end() - _CONTEXT if run.end() < len(kinds) else run.end()
        if _CONTEXT <= end - start < len(kinds):
            stretches.append((start, end))
    return stretches
