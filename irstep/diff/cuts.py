"""Where many neighbouring ops were all replaced, finds which run of new ops stands for which old op.

A replacement ends where the program is back in step with the old one: the last value has the old result's
dimensions, and as many values are still waiting to be used. This is an inference, used for layout and history.
"""

from collections.abc import Hashable

from irstep.diff.match import align
from irstep.diff.result import Diff
from irstep.diff.side import Side

_MOST_WAITING = 64


def find_cuts(old: Side, new: Side, diff: Diff) -> dict[int, int]:
    """For the line after an old op, the line after its replacement."""
    cuts: dict[int, int] = {}
    stretches = diff.stretches() if diff.counts.added and diff.counts.removed else ()
    gaps = [each for each in stretches if not each.aligned and 1 < len(each.before) < len(each.after)]
    last_uses = [_last_uses(side) for side in (old, new)] if gaps else []
    for before, after, _ in gaps:
        old_ends, old_keys = _boundaries(old, before, last_uses[0], merge_casts=False)
        new_ends, new_keys = _boundaries(new, after, last_uses[1], merge_casts=True)
        earliest = 0
        for i, j in align(old_keys, new_keys):
            j = new_keys.index(old_keys[i], earliest, j + 1)
            cuts[old_ends[i]], earliest = new_ends[j], j + 1
    return cuts


def _last_uses(side: Side) -> dict[int, int]:
    return {value: line for line, operands in enumerate(side.program.operands) for value in operands}


def _boundaries(
    side: Side, lines: range, last_uses: dict[int, int], merge_casts: bool
) -> tuple[list[int], list[Hashable]]:
    program = side.program
    ends: list[int] = []
    keys: list[Hashable] = []
    waiting: list[int] = []
    line, previous = lines.start, -1
    while line < lines.stop:
        last = program.last_line(line)
        dimensions = program.shapes[last].dimensions
        if last >= lines.stop:  # Only the op's first line is in the gap.
            last = line
        elif program.operands[line] and dimensions is not None:
            waiting = [use for use in (*waiting[-_MOST_WAITING:], last_uses.get(line, 0)) if use > last]
            if merge_casts and program.operands[line] == (previous,) and last == line and ends[-1:] == [line]:
                del ends[-1], keys[-1]
            ends.append(last + 1)
            keys.append((dimensions, len(waiting)))
            previous = line
        line = last + 1
    return ends, keys
