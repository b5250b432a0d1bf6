"""Pairs ops forward along the dataflow, by what feeds them. This keeps identical layers apart."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import chain

from irstep.diff.pairs import Groups, Pairs, grouped
from irstep.diff.side import UNPAIRED, MatchSide, Reach

_MOST_ANCESTORS = 6


def follow_operands(pairs: Pairs, before_ops: list[int], after_ops: list[int]) -> bool:
    """Pairs each op with the only one that looks the same and has the same operands. Tells whether any pair is new.

    That is the strongest evidence there is, so it may undo a pair.
    """
    before = pairs.before
    after = pairs.after
    before_ops = [op for op in before_ops if before.program.operands[op]]
    shared = set(map(before.signatures.__getitem__, before_ops))
    shared.intersection_update(map(after.signatures.__getitem__, after_ops))
    before_ops = [op for op in before_ops if before.signatures[op] in shared]
    by_inputs = grouped(before_ops, (_inputs(pairs, before, op) for op in before_ops))
    paired_any = False
    for after_op in after_ops:
        if after.signatures[after_op] not in shared:
            continue
        inputs = _inputs(pairs, after, after_op)
        candidates = by_inputs.get(inputs, ())
        if len(candidates) != 1:
            continue
        before_op = candidates[0]
        rival = before.partners[before_op]
        if rival == after_op:
            continue
        if (
            rival != UNPAIRED
            and _inputs(pairs, after, rival) == inputs
            and not _follow_a_pair(pairs, before_op, after_op)
        ):
            continue
        if before_op in before.program.parts and not pairs.are_free(before_op, after_op):
            continue  # The pairs inside its regions cannot be undone.
        pairs.unpair(before_op, after_op)
        pairs.pair(before_op, after_op)
        paired_any = True
    return paired_any


def _follow_a_pair(pairs: Pairs, before_op: int, after_op: int) -> bool:
    """Whether the lines above them are partners. That decides between two ops with the same operands."""
    return pairs.before.partners[before_op - 1] == after_op - 1


def _inputs(pairs: Pairs, side: MatchSide, op: int) -> Hashable:
    """The op's signature and operands, in the ids of the side before. None if an operand has no partner yet."""
    program = side.program
    key = [side.signatures[op]]
    for value in program.operands[op]:
        if 0 <= value < program.size and side.is_leaf(value):
            key.append((side.signatures[value],))  # Which of two equal constants an op uses says little.
        elif side is pairs.before:
            key.append(value)
        elif (partner := side.partners[value]) != UNPAIRED:
            key.append(partner)
        else:
            return None
    return tuple(key)


def follow_ancestors(pairs: Pairs) -> None:
    """Pairs the ops of one name that the same paired ops feed, through whatever lies between."""
    shared = set(map(pairs.before.names.__getitem__, pairs.before.unpaired()))
    shared.intersection_update(map(pairs.after.names.__getitem__, pairs.after.unpaired()))

    def by_ancestors(side: MatchSide) -> Groups:
        ops = [op for op in side.unpaired() if side.names[op] in shared and side.program.operands[op]]
        return grouped(ops, (_ancestors(pairs, side, op) for op in ops))

    if shared:
        pairs.pair_in_order(by_ancestors(pairs.before), by_ancestors(pairs.after))


def _ancestors(pairs: Pairs, side: MatchSide, op: int) -> Hashable:
    """The op's name and the nearest paired op behind each operand, in the ids of the side before."""
    found = []
    for value in side.program.operands[op][:_MOST_ANCESTORS]:
        *_, furthest = value, *side.producers(value, Reach.FIRST_OPERANDS)
        if furthest in side.partners:
            found.append(furthest if side is pairs.before else side.partners[furthest])
    return (side.names[op], *found) if found else None


def follow_some_operands(pairs: Pairs) -> None:
    """Pairs ops that look alike and share the operands that are paired so far, though others were replaced."""

    def by_paired_operands(side: MatchSide) -> Groups:
        ops = [op for op in side.unpaired() if len(side.program.operands[op]) > 1]
        return grouped(ops, (_paired_operands(pairs, side, op) for op in ops))

    pairs.pair_in_order(by_paired_operands(pairs.before), by_paired_operands(pairs.after))


def _paired_operands(pairs: Pairs, side: MatchSide, op: int) -> Hashable:
    """The op's line and its paired operands, in the ids of the side before. None if it has none."""
    operands = side.program.operands[op]
    paired = [(position, value) for position, value in enumerate(operands) if value in side.partners]
    if side is pairs.after:
        paired = [(position, side.partners[value]) for position, value in paired]
    return (side.line_keys[op], *paired) if paired else None


def follow_captures(pairs: Pairs) -> None:
    """Pairs the loops whose bodies read the same values from outside. Their own lines are often all alike."""
    holders = [list(filter(side.program.parts.__contains__, side.unpaired())) for side in (pairs.before, pairs.after)]
    if all(holders):
        pairs.pair_in_order(_by_captures(pairs, pairs.before, holders[0]), _by_captures(pairs, pairs.after, holders[1]))


def _by_captures(pairs: Pairs, side: MatchSide, holders: list[int]) -> Groups:
    """The loops of one nest may all read the same, so they are told apart by their depth in it."""
    program = side.program
    depths: dict[int, int] = {}
    keys = []
    for op in holders:
        depths[op] = depths.get(program.parents[op], 0) + 1
        read = set(chain.from_iterable(program.operands[op + 1 : program.last_line(op)]))
        captured = [value for value in read if value in side.partners and not side.is_constant(value)]
        if side is pairs.after:
            captured = list(map(side.partners.__getitem__, captured))
        keys.append((side.names[op], depths[op], frozenset(captured)) if captured else None)
    return grouped(holders, keys)


def follow_bodies(pairs: Pairs) -> None:
    """Pairs an op with the op that yields the same thing."""
    before = pairs.before
    after = pairs.after
    for after_op in filter(after.program.parts.__contains__, reversed(after.unpaired())):
        terminator = after.terminator(after_op)
        if terminator is None:
            continue
        for line in (terminator, *after.program.operands[terminator][:1]):
            is_inside = 0 <= line < after.program.size and after.program.parents[line] == after_op
            if not is_inside or line not in after.partners:
                continue
            before_op = before.program.parents[after.partners[line]]
            if before_op >= 0 and before.names[before_op] == after.names[after_op]:
                pairs.pair_all([(before_op, after_op)])


def follow_inner_ops(pairs: Pairs) -> None:
    """Pairs two ops of one name that hold the same survivors, as a loop does that has lost its results."""
    before = pairs.before.program
    after = pairs.after.program
    homes: defaultdict[int, set[int]] = defaultdict(set)
    guests: defaultdict[int, set[int]] = defaultdict(set)

    def note_survivor(op: int) -> None:
        home = before.parents[pairs.after.partners[op]]
        homes[after.parents[op]].add(home)
        guests[home].add(after.parents[op])

    holders = set(filter(after.parts.__contains__, pairs.after.unpaired()))
    for op in after.ops if holders else ():
        if after.parents[op] in holders and op in pairs.after.partners and not pairs.after.is_leaf(op):
            note_survivor(op)
    for holder in sorted(holders, reverse=True):  # An inner loop that is paired tells of the loop around it.
        alike = [home for home in homes[holder] if home >= 0 and pairs.before.names[home] == pairs.after.names[holder]]
        has_same_symbol = len(alike) == 1 and before.shapes[alike[0]].symbol == after.shapes[holder].symbol
        if has_same_symbol and guests[alike[0]] == {holder} and pairs.are_free(alike[0], holder):
            pairs.pair(alike[0], holder)
            note_survivor(holder)
