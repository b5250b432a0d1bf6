"""Diffs two IR texts: by op, or line by line."""

import gc
from array import array
from collections import Counter

from irstep.diff.cuts import find_cuts
from irstep.diff.match import align
from irstep.diff.prepare import pair_texts
from irstep.diff.result import ADDED, REMOVED, SAME, Diff
from irstep.syntax.language import MLIR, Language


def diff_ops(old: bytes, new: bytes, language: Language = MLIR, spliced: bool = False) -> Diff:
    """`spliced` says that a side was put together from several dumps, so its aliases and blobs may be stale."""
    collecting = gc.isenabled()
    gc.disable()  # Millions of small tuples and no cycles: collecting would take a third of the time.
    try:
        paired = pair_texts(old, new, language, spliced)
        return paired.diff._replace(cuts=find_cuts(paired.before, paired.after, paired.diff))
    finally:
        if collecting:
            gc.enable()


def diff_lines(old: bytes, new: bytes) -> Diff:
    """The plain text diff."""
    before, after = old.splitlines(), new.splitlines()
    before_kinds, after_kinds = bytearray([REMOVED]) * len(before), bytearray([ADDED]) * len(after)
    before_partners, after_partners = array("i", [-1]) * len(before), array("i", [-1]) * len(after)
    shared = set(before).intersection(after)
    old_lines, new_lines = ([i for i, line in enumerate(lines) if line in shared] for lines in (before, after))
    for i, j in align([before[i] for i in old_lines], [after[j] for j in new_lines]):
        a, b = old_lines[i], new_lines[j]
        before_kinds[a] = after_kinds[b] = SAME
        before_partners[a], after_partners[b] = b, a
    return Diff(bytes(before_kinds), bytes(after_kinds), before_partners, after_partners, {}, Counter())
