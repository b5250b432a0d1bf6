"""Pairs ops along the dataflow, outward from those already paired. This keeps identical layers apart."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from heapq import heappop, heappush

from irstep.diff.pairs import Pairs, equal_groups, grouped
from irstep.diff.side import UNPAIRED, Side

_MOST_ANCESTORS = 6


def follow_operands(pairs: Pairs, old_ops: list[int], new_ops: list[int]) -> bool:
    """Pairs each op with the only one that looks the same and has the same operands. Tells whether any pair is new.

    That is the strongest evidence there is, so it may undo a pair.
    """
    old, new = pairs.old, pairs.new
    old_ops = [op for op in old_ops if old.program.operands[op]]
    wanted = set(map(old.looks.__getitem__, old_ops)).intersection(map(new.looks.__getitem__, new_ops))
    old_ops = [op for op in old_ops if old.looks[op] in wanted]
    index = grouped(old_ops, (_inputs(old, op, translate=False) for op in old_ops))
    confirmed: set[int] = set()
    changed = False
    for b in new_ops:
        if new.looks[b] not in wanted or (key := _inputs(new, b, translate=True)) is None:
            continue
        candidates = index.get(key, ())
        if len(candidates) != 1 or (a := candidates[0]) in confirmed:
            continue
        confirmed.add(a)
        if new.partners[b] != a and not (a in old.program.parts and not pairs.are_free(a, b)):
            for side, other, op in ((old, new, a), (new, old, b)):
                if op in side.partners:
                    other.release(side.partners[op])
                    side.release(op)
            pairs.pair(a, b)
            changed = True
    return changed


def _inputs(side: Side, op: int, translate: bool) -> Hashable:
    """A constant counts by its look, since which of two equal constants an op uses says little."""
    operands, size, key = side.program.operands, side.program.size, [side.looks[op]]
    for value in operands[op]:
        if value < 0:
            key.append(value)
        elif value < size and not operands[value] and value not in side.program.parts:
            key.append((side.looks[value],))
        elif not translate:
            key.append(value)
        elif (partner := side.partners[value]) != UNPAIRED:
            key.append(partner)
        else:
            return None
    return tuple(key)


def follow_users(pairs: Pairs, by_name: bool, far: bool = False, leaves_by_name: bool = False) -> None:
    """Pairs the ops that feed paired ops, last op first, so that every user has had its say.

    Of several ops that were merged into one, the first survives.
    """
    old, new = pairs.old, pairs.new
    if not old.unpaired() or not new.unpaired():
        return
    proposals: defaultdict[int, list[tuple[bool, int, int]]] = defaultdict(list)
    queue: list[int] = []

    def propose(a: int, b: int, distance: int) -> bool:
        alike = old.looks[a] == new.looks[b]
        if not alike and not (
            by_name and ((leaves_by_name and not distance) or not (old.is_leaf(a) and new.is_leaf(b)))
        ):
            return False
        if b not in proposals:
            heappush(queue, -b)
        proposals[b].append((not alike, distance, a))
        return alike

    def visit(a: int, b: int) -> None:
        for old_value, new_value in _corresponding(old, a, new, b):
            new_is_result, old_is_result = 0 <= new_value < new.program.size, 0 <= old_value < old.program.size
            if new_value in new.partners and (new_is_result or new.partners[new_value] == old_value):
                continue
            both_free = new_is_result and old_is_result and old_value not in old.partners
            if both_free and old.looks[old_value] == new.looks[new_value]:
                propose(old_value, new_value, 0)  # By far the commonest case, and it needs no search.
                continue
            behind_new = [op for op in new.producers(new_value, far) if op not in new.partners]
            behind_old = [op for op in old.producers(old_value, far) if op not in old.partners] if behind_new else ()
            any(
                propose(x, y, near + far)
                for near, y in enumerate(behind_new)
                for far, x in enumerate(behind_old)
                if old.names[x] == new.names[y]
            )
        y = new.terminator(b) if b in new.program.parts else None
        if y and y not in new.partners and (x := old.terminator(a)) and old.names[x] == new.names[y]:
            pairs.pair_all([(x, y)])
            visit(x, y)

    for b in new.frontier():
        visit(new.partners[b], b)
    while queue:
        b = -heappop(queue)
        for _, _, a in sorted(proposals.pop(b)):
            if pairs.are_free(a, b):
                pairs.pair(a, b)
                for line in range(b, new.small.get(b, b) + 1):
                    if line in new.partners:
                        visit(new.partners[line], line)
                break


def _corresponding(old: Side, a: int, new: Side, b: int) -> Iterable[tuple[int, int]]:
    before, after = old.program.operands[a], new.program.operands[b]
    if len(before) == len(after) or not before or not after:
        return zip(before, after, strict=False)
    return (before[0], after[0]), (before[-1], after[-1])


def follow_ancestors(pairs: Pairs) -> None:
    """Pairs the ops of one name that the same paired ops feed, through whatever lies between."""
    old, new = pairs.old, pairs.new
    wanted = set(map(old.names.__getitem__, old.unpaired())).intersection(map(new.names.__getitem__, new.unpaired()))
    if not wanted:
        return
    groups = []
    for side in (old, new):
        ops = [op for op in side.unpaired() if side.names[op] in wanted and side.program.operands[op]]
        groups.append(grouped(ops, (_ancestors(side, op, translate=side is new) for op in ops)))
    for before, after in equal_groups(*groups):
        pairs.pair_all(zip(before, after, strict=True))


def _ancestors(side: Side, op: int, translate: bool) -> Hashable:
    found = []
    for value in side.program.operands[op][:_MOST_ANCESTORS]:
        *_, nearest = value, *side.producers(value, far=True)
        if nearest in side.partners:
            found.append(side.partners[nearest] if translate else nearest)
    return (side.names[op], *found) if found else None


def follow_bodies(pairs: Pairs) -> None:
    """Pairs an op with the op that yields the same thing."""
    old, new = pairs.old, pairs.new
    for b in reversed(new.unpaired()):
        if b not in new.program.parts or not (last := new.terminator(b)):
            continue
        for value in (last, *new.program.operands[last][:1]):
            if 0 <= value < new.program.size and value in new.partners:
                a = old.program.parents[old.program.owner(new.partners[value])]
                if a >= 0 and new.program.parents[value] == b and old.names[a] == new.names[b]:
                    pairs.pair_all([(a, b)])
