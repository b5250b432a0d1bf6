"""Tests what the search found. Where ops do not fit one by one, they become one wider change."""

from bisect import bisect
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple

from irstep.diff.changes import costs
from irstep.diff.changes.diff_side import DiffSide
from irstep.diff.changes.duplicates import duplicates_among
from irstep.diff.changes.gaps import Gap
from irstep.diff.changes.inputs import Origins
from irstep.diff.changes.likeness import Agreement, agreement
from irstep.diff.changes.order import Share, SharedOut
from irstep.ir.shapes import Shape

_MOST_FUSED = 2
"""If more ops than this in a row seem to have vanished, the search has more likely lost the thread."""
_LONG_EXPANSION = 40
"""Among more ops than this, the work of a neighbour would go unnoticed."""


class Blend(NamedTuple):
    """Removed ops and added ops of which it is not known which came from which."""

    removed: list[int]
    added: list[int]
    is_rewrite: bool
    """Whether the added ops at least do the work of the removed ones. If not, they may only stand in the same place."""


class Leftovers:
    """Looks at the removed ops that were given no expansion, and at the expansions that fit badly."""

    def __init__(self, origins: Origins, found: list[SharedOut], has_source: Container[int]) -> None:
        self._origins = origins
        self._before = origins.before
        self._after = origins.after
        self._found = found
        self._has_source = has_source
        self._expanded = {share.source: share.ops for _, shares in found for share in shares}
        self._passed_over = [op for gap, _ in found for op in gap.removed if op not in self._expanded]

    def blends(self) -> list[Blend]:
        return _merged(blend for gap, shares in self._found for blend in self._blends_in(gap, shares))

    def _blends_in(self, gap: Gap, shares: list[Share]) -> Iterator[Blend]:
        if self._could_be_cut_anywhere(gap, shares):
            yield Blend(gap.removed, gap.added, is_rewrite=True)
            return
        if lost := self._where_the_thread_was_lost(gap):
            yield lost
        for share in shares:
            if share.rivals and share.source not in self._before.open_ops:  # Its branches tell.
                yield Blend(list(share.rivals), list(share.ops), is_rewrite=True)
        left = [op for op in gap.removed if op not in self._expanded and op in self._unexplained]
        if left or any(share.cost > costs.DOUBTFUL for share in shares):
            yield from self._blends_of(shares, left, is_inner=gap.outer is not None)
        yield from self._doubtful_with_users(shares)
        yield from self._long_unplaced(shares, left)
        for op in left:
            yield from self._with_its_users(op)
            yield from self._with_its_makers(op)

    def _where_the_thread_was_lost(self, gap: Gap) -> Blend | None:
        """Most new ops have no source. Then even an op whose result is unused, as an atomic's may be, is not dead."""
        orphans = [op for op in gap.added if op not in self._has_source]
        passed_over = self._before.working(op for op in gap.removed if op not in self._expanded)
        is_lost = len(orphans) > max(_LONG_EXPANSION, len(gap.added) // 2)
        return Blend(passed_over, orphans, is_rewrite=False) if is_lost and passed_over else None

    def _long_unplaced(self, shares: list[Share], left: list[int]) -> Iterator[Blend]:
        """Much new work fits no op, and many ops seem to have vanished. So the search ran ahead of the truth."""
        ops = [op for share in shares if share.source is None for op in share.ops]
        if min(len(ops), len(left)) > _LONG_EXPANSION:
            yield Blend(left, ops, is_rewrite=False)

    def _doubtful_with_users(self, shares: list[Share]) -> Iterator[Blend]:
        """What fits an op badly may be the first part of its user's expansion."""
        for above, below in pairwise(shares):
            if above.source is None or below.source is None or not self._is_doubtful(above, []):
                continue
            if self._before.feeds(above.source, below.source):
                yield Blend([above.source, below.source], above.ops + below.ops, is_rewrite=False)

    def _with_its_users(self, op: int) -> Iterator[Blend]:
        """An op that gives another type cannot just go. Where its users were all rewritten alike, they took it in.

        %m = shape_cast %v : 8 to 2x4
        %a = extract %m[0]               ->   %a = extract_strided_slice %v [0]
        %b = extract %m[1]                    %b = extract_strided_slice %v [4]
        """
        before = self._before
        users = self._users[op]
        if before.has_an_operands_type(op) or len(users) < 2 or len({before.names[each] for each in users}) > 1:
            return
        if all(user in self._expanded for user in users):
            yield self._rewrite_of(op, users)

    def _with_its_makers(self, op: int) -> Iterator[Blend]:
        """Or the ops above it took it in, if what they became has its type and not their own.

        %a = insert %x, %m : 2x4             %a = insert %x, %v : 8
        %b = insert %y, %a : 2x4        ->   %b = insert %y, %a : 8
        %c = shape_cast %b : 2x4 to 8
        """
        makers: list[int] = []
        user = op
        while alike := [each for each in self._before.reads(user) if each < user and self._took_the_type(each, op)]:
            user = alike[0]
            makers.append(user)
        if makers:
            yield self._rewrite_of(op, makers)

    def _took_the_type(self, maker: int, op: int) -> bool:
        """The sizes must agree. An op that is unrolled gives the type of one part, which a later op may extract."""
        if maker not in self._expanded:
            return False
        wanted, own = self._before.type_of(op), self._before.type_of(maker)
        if not wanted or not own or wanted == own or wanted.size != own.size:
            return False
        return self._after.type_of(self._expanded[maker][-1]) == wanted

    def _rewrite_of(self, op: int, expanded: list[int]) -> Blend:
        return Blend([op, *expanded], [each for source in expanded for each in self._expanded[source]], is_rewrite=True)

    @cached_property
    def _users(self) -> dict[int, list[int]]:
        return self._before.users_of(self._passed_over)

    def _could_be_cut_anywhere(self, gap: Gap, shares: list[Share]) -> bool:
        """One plain chain became another, with no name, type or even length to say where an expansion ends."""
        if len(shares) < 2 or not _is_a_plain_chain(gap.removed, self._before):
            return False
        is_even = len(shares) == len(gap.removed) and len({len(share.ops) for share in shares}) == 1
        if is_even or not _is_a_plain_chain(gap.added, self._after):
            return False
        return not any(share.source is not None and self._agreement(share.source, share) for share in shares)

    @cached_property
    def _unexplained(self) -> set[int]:
        """The ops without an expansion that had work to do, and that no other op does too."""
        before = self._before
        ops = [op for op in before.working(self._passed_over) if not before.is_list(op) and op not in before.open_ops]
        users = self._users
        dead: set[int] = set()
        for op in reversed(ops):
            if before.program.shapes[op].results and dead.issuperset(users[op]):
                dead.add(op)
        return set(ops) - dead - duplicates_among(ops, self._origins)

    def _blends_of(self, shares: list[Share], left: list[int], is_inner: bool) -> Iterator[Blend]:
        if is_inner:
            shares = [share for share in shares if share.source is not None]
        neighbours = _neighbours(shares, left)
        taken: set[int] = set()
        blend: Blend | None = None
        for share, ops in zip(shares, neighbours, strict=True):
            ops = [op for op in ops if op not in taken]
            is_doubtful = self._is_doubtful(share, ops)
            joining = self._joining(share, ops, is_doubtful)
            taken.update(joining)
            if blend and not (is_doubtful and not blend.is_rewrite):
                yield from self._finished(blend)
                blend = None
            if joining or is_doubtful:
                blend = blend or Blend([], [], not is_doubtful)
                blend.removed.extend(joining if share.source is None else [share.source, *joining])
                blend.added.extend(share.ops)
        if blend:
            yield from self._finished(blend)

    def _finished(self, blend: Blend) -> Iterator[Blend]:
        if blend.removed:
            yield blend._replace(removed=sorted(set(blend.removed)))

    def _is_doubtful(self, share: Share, neighbours: list[int]) -> bool:
        if share.source is None:
            return bool(neighbours) and not any(op in self._has_source for op in share.ops)
        is_named = self._agreement(share.source, share) is Agreement.WHOLE
        return share.cost > costs.DOUBTFUL and not is_named and share.source not in self._before.program.parts

    def _joining(self, share: Share, ops: list[int], is_doubtful: bool) -> list[int]:
        """Those of the ops beside a share whose work it may do."""
        needed = [op for op in ops if not self._origins.may_be_folded(op)]
        if is_doubtful or len(needed) > _MOST_FUSED:
            return ops if needed or share.source is not None else []
        if share.source is None:
            return []
        return [op for op in ops if self._may_do_the_work(op, share.source, share)]

    def _may_do_the_work(self, op: int, source: int, share: Share) -> bool:
        """For an op that feeds the source or reads it."""
        before = self._before
        if not before.feeds(op, source) and not before.feeds(source, op):
            return False
        changes_the_type = not (before.type_of(op) and before.has_an_operands_type(op))
        has_ops_to_spare = len(share.ops) > 1 and not self._agreement(source, share)
        may_hide_it = len(share.ops) > _LONG_EXPANSION or (changes_the_type and has_ops_to_spare)
        if may_hide_it and not self._origins.was_folded(op):
            return True
        if before.names[op] == before.names[source]:
            return False
        own, other = before.shapes_of((op, source))
        if any(agreement(own, shape) > agreement(other, shape) for shape in self._shapes_in(share)):
            return True
        # Of `view` and then `gelu`, either may be the one that was folded away, if both keep their operand's type.
        keep_their_type = all(before.type_of(each) and before.has_an_operands_type(each) for each in (op, source))
        return keep_their_type and not self._agreement(source, share)

    def _agreement(self, op: int, share: Share) -> Agreement:
        return max(agreement(self._before.program.shapes[op], shape) for shape in self._shapes_in(share))

    def _shapes_in(self, share: Share) -> set[Shape]:
        program = self._after.program
        return set(program.shapes[share.ops[0] : program.last_line(share.ops[-1]) + 1])


def _merged(blends: Iterable[Blend]) -> list[Blend]:
    """Those that share a removed op become one."""
    holders: dict[int, Blend] = {}
    for blend in blends:
        parts = [blend, *{id(holders[op]): holders[op] for op in blend.removed if op in holders}.values()]
        removed = sorted({op for part in parts for op in part.removed})
        added = sorted({op for part in parts for op in part.added})
        holders.update(dict.fromkeys(removed, Blend(removed, added, all(part.is_rewrite for part in parts))))
    return [blend for op, blend in holders.items() if op == blend.removed[0]]


def _is_a_plain_chain(ops: list[int], side: DiffSide) -> bool:
    """Each op reads nothing but the one above, and gives the same type."""
    return all(side.reads(op) == [above] and side.type_of(op) == side.type_of(above) for above, op in pairwise(ops))


def _neighbours(shares: list[Share], left: list[int]) -> Iterator[list[int]]:
    """For each share, those of `left` that stand between the sources of the shares around it."""
    sources = [share.source for share in shares]
    above = accumulate(sources, lambda last, source: last if source is None else source, initial=-1)
    below = list(accumulate(sources[::-1], lambda last, source: last if source is None else source, initial=inf))
    for start, stop in zip(above, below[-2::-1], strict=False):
        yield left[bisect(left, start) : bisect(left, stop)]
