"""Arranges a diff's lines in rows, side by side or one above the other, and finds the stretches to fold."""

import re
from array import array
from collections.abc import Iterable
from itertools import repeat
from typing import Literal, NamedTuple

from irstep.diff.result import CHANGED, SAME, Diff

View = Literal["split", "unified", "before", "after"]
NONE = -1
_QUIET = re.compile(rb"[=.]+")
_ALIGNED_RUN = re.compile(rb"=+|~")
_CONTEXT = 3


class Rows(NamedTuple):
    old: "array[int]"
    new: "array[int]"
    """The line of each side in each row, or NONE."""
    kinds: bytes

    def row_of(self, line: int, after: bool) -> int | None:
        try:
            return None if line == NONE else (self.new if after else self.old).index(line)
        except ValueError:
            return None


def one_side(count: int, after: bool, kinds: bytes | None = None) -> Rows:
    lines, nothing = array("i", range(count)), array("i", [NONE]) * count
    return Rows(*((nothing, lines) if after else (lines, nothing)), kinds or bytes([SAME]) * count)


def arrange(diff: Diff, view: View) -> Rows:
    """In the split view a removed op stands beside the ops that took its place."""
    if view in ("before", "after"):
        kinds = diff.new_kinds if view == "after" else diff.old_kinds
        return one_side(len(kinds), view == "after", kinds)
    old, new, all_kinds = array("i"), array("i"), bytearray()

    def add(before: range, after: range, kinds: bytes) -> None:
        for column, lines in ((old, before), (new, after)):
            column.extend(lines)
            column.extend(repeat(NONE, len(kinds) - len(lines)))
        all_kinds.extend(kinds)

    nothing = range(0)
    for before, after, aligned in (
        part for s in diff.stretches() for part in ([s] if s.aligned else diff.replacements(s))
    ):
        old_kinds, new_kinds = diff.old_kinds[before.start : before.stop], diff.new_kinds[after.start : after.stop]
        if view == "split":
            # The kind of a row with two unrelated lines only has to say whether it is quiet.
            both = bytes(map(_louder, old_kinds, new_kinds)) if not aligned else new_kinds
            add(before, after, both + max(old_kinds, new_kinds, key=len)[len(both) :])
        elif not aligned:
            add(before, nothing, old_kinds)
            add(nothing, after, new_kinds)
        else:
            for run in _ALIGNED_RUN.finditer(new_kinds):
                part = slice(*run.span())
                if run[0][0] == CHANGED:
                    add(before[part], nothing, run[0])
                add(nothing if run[0][0] == CHANGED else before[part], after[part], run[0])
    return Rows(old, new, bytes(all_kinds))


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


def _louder(old: int, new: int) -> int:
    return old if new in b"=." else new
