"""Decides which op became which. The stages run from the surest evidence to the weakest."""

from bisect import bisect
from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter

from irstep.compilers.ops import makes_a_list
from irstep.diff.flow import (
    follow_ancestors,
    follow_bodies,
    follow_captures,
    follow_inner_ops,
    follow_operands,
    follow_some_operands,
)
from irstep.diff.pairs import Groups, Pairs, equal_groups, grouped
from irstep.diff.sequences import align, longest_rising
from irstep.diff.side import MatchSide, Reach
from irstep.diff.users import Likeness, follow_users
from irstep.ir.locations import own_location


def match(pairs: Pairs, locations: Sequence[list[bytes]] = ()) -> None:
    """`locations` has each side's location on each line, if both sides have any."""
    _by_each_kind_of_evidence(pairs, locations)
    follow_inner_ops(pairs)
    _prefer_unedited(pairs)
    _part_unrelated_lists(pairs)


def _by_each_kind_of_evidence(pairs: Pairs, locations: Sequence[list[bytes]]) -> None:
    before = pairs.before
    after = pairs.after
    _by_symbol(pairs)
    if locations:
        _by_location(pairs, *locations)
    _by_unchanged_sequence(pairs)
    _by_count(pairs, before.outermost(before.unpaired()), after.outermost(after.unpaired()))
    follow_operands(pairs, before.unpaired(), after.unpaired())
    follow_users(pairs, Likeness.SIGNATURE)
    _spread(pairs)
    weaker = (
        _by_count_of_the_rest,
        follow_ancestors,
        _by_distant_users,
        follow_some_operands,
        follow_inner_ops,
        follow_captures,
        _by_order,
        _across_scopes,
    )
    for stage in weaker:
        if not before.unpaired() or not after.unpaired():
            return
        paired_so_far = len(after.partners)
        stage(pairs)
        if len(after.partners) > paired_so_far:
            _spread(pairs)
    follow_users(pairs, Likeness.NAME_EVEN_OF_CONSTANTS)
    _between_anchors(pairs, attrgetter("names"))


def _prefer_unedited(pairs: Pairs) -> None:
    """Where a cast is added behind a cast, their user leads to the added one. The first is still there, as it was."""
    before = pairs.before
    after = pairs.after
    added = after.unpaired()
    wanted = set(map(after.signatures.__getitem__, added))
    alike = [op for op in before.program.ops if before.signatures[op] in wanted] if added else []
    edited = [op for op in alike if op in before.partners and _differs(pairs, op)]
    if edited:
        follow_operands(pairs, edited, added)


def _differs(pairs: Pairs, before_op: int) -> bool:
    before = pairs.before
    after_op = before.partners[before_op]
    if before.signatures[before_op] != pairs.after.signatures[after_op]:
        return True
    operands = tuple(map(before.partners.__getitem__, before.program.operands[before_op]))
    return operands != pairs.after.program.operands[after_op]


def _part_unrelated_lists(pairs: Pairs) -> None:
    """Lists of numbers all look alike. If two hold other numbers and share no user, one went and another came."""
    before = pairs.before
    after = pairs.after
    names = set(filter(makes_a_list, set(after.names)))
    lists = [op for op in after.program.ops if after.names[op] in names and op in after.partners] if names else []
    differing = {op for op in lists if _items(after, op) != _items(before, after.partners[op])}
    for user, operands in enumerate(after.program.operands if differing else ()):
        if not differing.isdisjoint(operands) and user in after.partners:
            operands_before = before.program.operands[after.partners[user]]
            differing.difference_update([op for op in operands if after.partners[op] in operands_before])
    for op in differing:
        if all(0 <= item < after.program.size and after.is_leaf(item) for item in after.program.operands[op]):
            pairs.unpair(after.partners[op], op)


def _items(side: MatchSide, op: int) -> list[Hashable]:
    return [side.signatures[item] if 0 <= item < side.program.size else None for item in side.program.operands[op]]


def _spread(pairs: Pairs) -> None:
    """New pairs are evidence for the ops around them and for the ops that feed them."""
    follow_bodies(pairs)
    follow_users(pairs, Likeness.NAME)


def _by_symbol(pairs: Pairs) -> None:
    """Pairs functions and the like by their symbols, and the top ops."""

    def by_symbol(side: MatchSide) -> Groups:
        program = side.program
        ops = [op for op in program.parts if program.shapes[op].symbol or program.parents[op] < 0]
        return grouped(ops, ((side.scopes[op], side.names[op], program.shapes[op].symbol) for op in ops))

    pairs.pair_in_order(by_symbol(pairs.before), by_symbol(pairs.after))


def _by_location(pairs: Pairs, before_locations: list[bytes], after_locations: list[bytes]) -> None:
    """Pairs an op with the only op of its name that has its location."""

    def by_location(side: MatchSide, locations: list[bytes]) -> Groups:
        ops = side.unpaired()
        return grouped(ops, (_name_and_location(side, op, locations) for op in ops))

    groups = equal_groups(by_location(pairs.before, before_locations), by_location(pairs.after, after_locations))
    unique = [(before_ops[0], after_ops[0]) for before_ops, after_ops in groups if len(before_ops) == 1]
    # Inner ops first, or pairing their region would pair them by position.
    pairs.pair_all(sorted(unique, reverse=True))


def _name_and_location(side: MatchSide, op: int, locations: list[bytes]) -> Hashable:
    location = own_location(locations[side.program.last_line(op)])
    return (side.names[op], location) if location else None


def _by_unchanged_sequence(pairs: Pairs) -> None:
    """If the ops of one name spell the same varied lines in the same order, the pass kept them, whatever they read."""

    def by_name(side: MatchSide) -> Groups:
        operands = side.program.operands
        unary = (op for op in side.outermost(side.unpaired()) if len(operands[op]) == 1)
        # A reshape of weights says nothing, since passes move those as freely as the weights.
        ops = [op for op in unary if not (0 <= operands[op][0] < side.program.size and side.is_leaf(operands[op][0]))]
        return grouped(ops, ((side.scopes[op], side.names[op]) for op in ops))

    for ops, partners in equal_groups(by_name(pairs.before), by_name(pairs.after)):
        signatures = [pairs.before.signatures[op] for op in ops]
        if len(set(signatures)) > 1 and signatures == [pairs.after.signatures[op] for op in partners]:
            pairs.pair_all(pair for pair in zip(ops, partners, strict=True) if pairs.are_in_like_regions(*pair))


def _by_count(pairs: Pairs, before_ops: list[int], after_ops: list[int]) -> None:
    """If there are as many ops of one signature as before, the pass most likely left them alone, and in order.

    Constants are reordered freely, so they count only when unique. Where the numbers agree by chance, the pairs cross
    the order of the rest, and are dropped.
    """

    def by_signature(side: MatchSide, ops: list[int]) -> Groups:
        return grouped(ops, zip(map(side.scopes.__getitem__, ops), map(side.signatures.__getitem__, ops), strict=True))

    unique = []
    in_order: dict[int, int] = {}
    for ops, partners in equal_groups(by_signature(pairs.before, before_ops), by_signature(pairs.after, after_ops)):
        if len(ops) == 1:
            unique.append((ops[0], partners[0]))
        elif not pairs.before.is_leaf(ops[0]):
            in_order.update(zip(ops, partners, strict=True))
    pairs.pair_all(pair for pair in unique if pairs.are_in_like_regions(*pair) or _count_is_evidence(pairs, *pair))
    ordered = sorted(in_order.items())
    uncrossed = map(ordered.__getitem__, longest_rising([after_op for _, after_op in ordered]))
    pairs.pair_all(pair for pair in uncrossed if _count_is_evidence(pairs, *pair))


def _count_is_evidence(pairs: Pairs, before_op: int, after_op: int) -> bool:
    """Casts and reshapes come and go too easily for their count to mean much. They must have the same operand too."""
    operands = pairs.before.program.operands[before_op]
    return len(operands) != 1 or (pairs.before.partners[operands[0]],) == pairs.after.program.operands[after_op]


def _by_count_of_the_rest(pairs: Pairs) -> None:
    _by_count(pairs, pairs.before.unpaired(), pairs.after.unpaired())


def _by_distant_users(pairs: Pairs) -> None:
    follow_users(pairs, Likeness.SIGNATURE, Reach.FIRST_OPERANDS)


def _by_order(pairs: Pairs) -> None:
    _between_anchors(pairs, attrgetter("line_keys"))


def _across_scopes(pairs: Pairs) -> None:
    """What was hoisted, outlined or inlined looks the same in another place."""

    def by_signature(side: MatchSide) -> Groups:
        ops = side.unpaired()
        return grouped(ops, map(side.signatures.__getitem__, ops))

    before, after = by_signature(pairs.before), by_signature(pairs.after)
    for signature in before.keys() & after.keys():
        read = {_maker_of_first_operand(pairs.before, op) for op in before[signature]}
        after[signature] = [op for op in after[signature] if not _reads_another_survivor(pairs.after, op, read)]
    pairs.pair_in_order(before, after)


def _maker_of_first_operand(side: MatchSide, op: int) -> bytes | None:
    """The name of that op, or None if there is none."""
    operands = side.program.operands[op]
    return side.names[operands[0]] if operands and 0 <= operands[0] < side.program.size else None


def _reads_another_survivor(after: MatchSide, op: int, read_before: set[bytes | None]) -> bool:
    """An op that stayed, of a kind that none of its likes read before. Then it is new, and they did not move there."""
    maker = _maker_of_first_operand(after, op)
    if maker is None or None in read_before:
        return False
    return maker not in read_before and after.program.operands[op][0] in after.partners


def _between_anchors(pairs: Pairs, keys_of: Callable[[MatchSide], Sequence[Hashable]]) -> None:
    """Aligns what is left between each two neighbouring pairs, as a text diff would."""
    before_keys = keys_of(pairs.before)
    after_keys = keys_of(pairs.after)
    shared = set(map(before_keys.__getitem__, pairs.before.unpaired()))
    shared.intersection_update(map(after_keys.__getitem__, pairs.after.unpaired()))
    if not shared:
        return

    def by_gap(side: MatchSide, keys: Sequence[Hashable], anchors: list[int]) -> Groups:
        ops = [op for op in side.unpaired() if keys[op] in shared]
        return grouped(ops, (bisect(anchors, op) for op in ops))

    before_anchors, after_anchors = _anchors(pairs.before)
    after_gaps = by_gap(pairs.after, after_keys, after_anchors)
    for gap, before_ops in by_gap(pairs.before, before_keys, before_anchors).items():
        after_ops = after_gaps.get(gap)
        if not after_ops:
            continue
        rivals = len(before_ops) + len(after_ops) - 2
        aligned = align([before_keys[op] for op in before_ops], [after_keys[op] for op in after_ops])
        candidates = ((before_ops[before_index], after_ops[after_index]) for before_index, after_index in aligned)
        pairs.pair_all(pair for pair in candidates if _may_be_one_op(pairs, *pair, rivals))


def _anchors(before: MatchSide) -> tuple[list[int], list[int]]:
    """The paired ops that kept their order, on each side. Constants are left out, since they move freely."""
    paired = [op for op in before.program.ops if op in before.partners and not before.is_leaf(op)]
    partners = list(map(before.partners.__getitem__, paired))
    rising = longest_rising(partners)
    return list(map(paired.__getitem__, rising)), list(map(partners.__getitem__, rising))


def _may_be_one_op(pairs: Pairs, before_op: int, after_op: int, rivals: int) -> bool:
    """Of two ops that share only a name, something more must speak for it: an operand, or that nothing else could."""
    before = pairs.before
    after = pairs.after
    if before.line_keys[before_op] == after.line_keys[after_op]:
        return True
    if not before.names[before_op] or before.program.shapes[before_op].symbol != after.program.shapes[after_op].symbol:
        return False
    if not before.program.is_ssa:
        return True  # Register allocation replaces every operand, so the order is all that there is.
    before_operands = before.program.operands[before_op]
    after_operands = after.program.operands[after_op]
    if not set(map(before.partners.__getitem__, before_operands)).isdisjoint(after_operands):
        return True
    is_used = before_op in before.used or after_op in after.used
    are_leaves = before.is_leaf(before_op) and after.is_leaf(after_op)
    if is_used and (are_leaves or len(before_operands) != len(after_operands)):
        return False  # Their users would have paired them.
    return rivals == 0
