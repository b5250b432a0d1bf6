"""Decides which op became which. The stages run from the surest evidence to the weakest."""

from bisect import bisect
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from operator import attrgetter

from irstep.diff.flow import follow_ancestors, follow_bodies, follow_operands, follow_users
from irstep.diff.pairs import Pairs, equal_groups, grouped, longest_rising
from irstep.diff.side import Side

_MOST_IN_ONE_ALIGNMENT = 4000
"""Aligning takes memory in the square of the length."""


def match(pairs: Pairs, locations: Sequence[list[bytes]] = ()) -> None:
    old, new = pairs.old, pairs.new
    _by_symbol(pairs)
    if locations:
        _by_location(pairs, locations)
    _by_count(pairs, old.outermost(old.unpaired()), new.outermost(new.unpaired()))
    follow_operands(pairs, old.unpaired(), new.unpaired())
    follow_users(pairs, by_name=False)
    follow_bodies(pairs)
    follow_users(pairs, by_name=True)
    for stage in (
        _by_count_of_the_rest,
        follow_ancestors,
        partial(follow_users, by_name=False, far=True),
        partial(_between_anchors, keys_of=attrgetter("forms")),
        _across_scopes,
    ):
        paired = len(new.partners)
        if old.unpaired() and new.unpaired():
            stage(pairs)
        if len(new.partners) > paired:
            follow_bodies(pairs)
            follow_users(pairs, by_name=True)
    follow_users(pairs, by_name=True, leaves_by_name=True)
    _between_anchors(pairs, attrgetter("names"))


def _by_symbol(pairs: Pairs) -> None:
    groups = []
    for side in (pairs.old, pairs.new):
        shapes, parents = side.program.shapes, side.program.parents
        ops = [op for op in side.program.parts if shapes[op].symbol or parents[op] < 0]
        groups.append(grouped(ops, ((side.scopes[op], side.names[op], shapes[op].symbol) for op in ops)))
    for before, after in equal_groups(*groups):
        pairs.pair_all(zip(before, after, strict=True))


def _by_location(pairs: Pairs, locations: Sequence[list[bytes]]) -> None:
    groups = []
    for side, places in zip((pairs.old, pairs.new), locations, strict=True):
        ops = side.unpaired()
        keys = ((side.names[op], places[side.program.last_line(op)].rpartition(b" loc(")[2]) for op in ops)
        groups.append(grouped(ops, (key if key[1] not in (b"", b"unknown)") else None for key in keys)))
    unique = ((before[0], after[0]) for before, after in equal_groups(*groups) if len(before) == 1)
    pairs.pair_all(sorted(unique, reverse=True))


def _by_count(pairs: Pairs, old_ops: list[int], new_ops: list[int]) -> None:
    """If there are as many ops of one look as before, the pass most likely left them alone, and in order.

    Constants are reordered freely, so they count only when unique. A chance tie pairs across the order of the rest.
    """
    old, new = pairs.old, pairs.new
    groups = [
        grouped(ops, zip(map(side.scopes.__getitem__, ops), map(side.looks.__getitem__, ops), strict=True))
        for side, ops in ((old, old_ops), (new, new_ops))
    ]
    ordered: dict[int, int] = {}
    for before, after in equal_groups(*groups):
        if len(before) == 1:
            pairs.pair_all([(before[0], after[0])])
        elif not old.is_leaf(before[0]):
            ordered.update(zip(before, after, strict=True))
    sources = sorted(ordered)
    targets = list(map(ordered.__getitem__, sources))
    candidates = ((sources[index], targets[index]) for index in longest_rising(targets))
    pairs.pair_all(
        (a, b) for a, b in candidates if len(inputs := old.program.operands[a]) > 1 or _fed_alike(pairs, inputs, b)
    )


def _by_count_of_the_rest(pairs: Pairs) -> None:
    _by_count(pairs, pairs.old.unpaired(), pairs.new.unpaired())


def _fed_alike(pairs: Pairs, inputs: tuple[int, ...], b: int) -> bool:
    """Casts and reshapes come and go too easily for their count to mean much."""
    return not inputs or (pairs.old.partners[inputs[0]],) == pairs.new.program.operands[b]


def _across_scopes(pairs: Pairs) -> None:
    """What was hoisted, outlined or inlined looks the same in another place."""
    groups = [grouped(side.unpaired(), map(side.looks.__getitem__, side.unpaired())) for side in (pairs.old, pairs.new)]
    for before, after in equal_groups(*groups):
        pairs.pair_all(zip(before, after, strict=True))


def _between_anchors(pairs: Pairs, keys_of: Callable[[Side], Sequence[Hashable]]) -> None:
    """Aligns what is left between each two neighbouring pairs, as a text diff would."""
    old, new = pairs.old, pairs.new
    old_keys, new_keys = keys_of(old), keys_of(new)
    shared = set(map(old_keys.__getitem__, old.unpaired())).intersection(map(new_keys.__getitem__, new.unpaired()))
    if not shared:
        return
    paired = [op for op in old.program.ops if op in old.partners and not old.is_leaf(op)]
    targets = list(map(old.partners.__getitem__, paired))
    rising = longest_rising(targets)
    gaps = []
    for side, keys, lines in ((old, old_keys, paired), (new, new_keys, targets)):
        anchors = list(map(lines.__getitem__, rising))
        ops = [op for op in side.unpaired() if keys[op] in shared]
        gaps.append(grouped(ops, (bisect(anchors, op) for op in ops)))
    for gap, before in gaps[0].items():
        if after := gaps[1].get(gap):
            aligned = align([old_keys[op] for op in before], [new_keys[op] for op in after])
            candidates = ((before[i], after[j]) for i, j in aligned)
            pairs.pair_all((a, b) for a, b in candidates if _may_be_one_op(pairs, a, b, len(before) + len(after)))


def _may_be_one_op(pairs: Pairs, a: int, b: int, crowd: int) -> bool:
    """Of two ops that share only a name, something more must speak for it: an operand, or that nothing else could."""
    old, new = pairs.old, pairs.new
    if old.forms[a] == new.forms[b]:
        return True
    if not old.names[a] or old.program.shapes[a].symbol != new.program.shapes[b].symbol:
        return False
    if old.is_leaf(a) and new.is_leaf(b) and (a in old.used or b in new.used):
        return False  # Their users would have paired them.
    operands = new.program.operands[b]
    return crowd == 2 or any(old.partners[value] in operands for value in old.program.operands[a])


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """The index pairs of a long common subsequence, in linear memory."""
    if old == new:
        yield from zip(range(len(old)), range(len(new)), strict=True)
        return
    from rapidfuzz.distance import LCSseq

    numbers: dict[Hashable, int] = {}
    old, new = ([numbers.setdefault(key, len(numbers)) for key in keys] for keys in (old, new))
    i = j = 0
    while i < len(old) and j < len(new):
        # Each window keeps the first half of its matches; the rest may align better with what follows.
        scale = min(1, _MOST_IN_ONE_ALIGNMENT / min(len(old) - i, len(new) - j))
        old_end, new_end = i + round((len(old) - i) * scale), j + round((len(new) - j) * scale)
        blocks = LCSseq.editops(old[i:old_end], new[j:new_end]).as_matching_blocks()
        found = [(i + block.a + k, j + block.b + k) for block in blocks for k in range(block.size)]
        if scale < 1 and len(found) > _MOST_IN_ONE_ALIGNMENT // 10:
            del found[len(found) // 2 :]
            old_end, new_end = found[-1][0] + 1, found[-1][1] + 1
        yield from found
        i, j = old_end, new_end
