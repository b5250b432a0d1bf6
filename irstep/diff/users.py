"""Pairs ops backward along the dataflow: what feeds the same user is the same op."""

from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum, auto
from heapq import heappop, heappush
from typing import NamedTuple

from irstep.diff.pairs import Pairs
from irstep.diff.side import Reach


class Likeness(IntEnum):
    """What two ops that feed the same user must share to be paired, strictest first."""

    SIGNATURE = auto()
    NAME = auto()
    """Except for constants and the like, which need the same signature."""
    NAME_EVEN_OF_CONSTANTS = auto()


class _Proposal(NamedTuple):
    """An op before that a user suggests for an op after. The best sorts first."""

    looks_different: bool
    distance: int
    """How many ops stand between it and the user, on both sides together."""
    before_op: int


def follow_users(pairs: Pairs, likeness: Likeness, reach: Reach = Reach.CASTS) -> None:
    """Pairs the ops that feed paired ops, last op first, so that every user has had its say.

    Of several ops that were merged into one, the first survives.
    """
    if pairs.before.unpaired() and pairs.after.unpaired():
        _Walk(pairs, likeness, reach).run()


class _Walk:
    """One walk from the paired ops to the ops that feed them."""

    def __init__(self, pairs: Pairs, likeness: Likeness, reach: Reach) -> None:
        self._pairs = pairs
        self._before = pairs.before
        self._after = pairs.after
        self._likeness = likeness
        self._reach = reach
        self._proposals: defaultdict[int, list[_Proposal]] = defaultdict(list)
        self._queue: list[tuple[int, int]] = []
        """The ops after that have proposals. The one that ends last comes first, so a loop precedes its inner loops."""

    def run(self) -> None:
        after = self._after
        for after_op in after.frontier():
            self._visit(after.partners[after_op], after_op)
        while self._queue:
            _, after_op = heappop(self._queue)
            for proposal in sorted(self._proposals.pop(after_op)):
                if self._pairs.are_free(proposal.before_op, after_op):
                    self._accept(proposal.before_op, after_op)
                    break

    def _accept(self, before_op: int, after_op: int) -> None:
        after = self._after
        self._pairs.pair(before_op, after_op)
        for line in range(after_op, after.small_regions.get(after_op, after_op) + 1):
            if line in after.partners:
                self._visit(after.partners[line], line)

    def _visit(self, before_op: int, after_op: int) -> None:
        """Lets a pair propose partners for what feeds it: its operands, and its terminator."""
        before = self._before
        after = self._after
        for before_value, after_value in self._corresponding_operands(before_op, after_op):
            is_op = 0 <= after_value < after.program.size
            if after_value in after.partners and (is_op or after.partners[after_value] == before_value):
                continue
            are_free_ops = is_op and 0 <= before_value < before.program.size and before_value not in before.partners
            if are_free_ops and before.signatures[before_value] == after.signatures[after_value]:
                self._propose(before_value, after_value, 0)  # By far the commonest case, and it needs no search.
            else:
                self._search_behind(before_value, after_value)
        if after_op in after.program.parts:
            self._visit_terminators(before_op, after_op)

    def _corresponding_operands(self, before_op: int, after_op: int) -> Iterable[tuple[int, int]]:
        before = self._before.program.operands[before_op]
        after = self._after.program.operands[after_op]
        if len(before) == len(after) or not before or not after:
            return zip(before, after, strict=False)
        return (before[0], after[0]), (before[-1], after[-1])

    def _visit_terminators(self, before_op: int, after_op: int) -> None:
        after_last = self._after.terminator(after_op)
        if after_last is None or after_last in self._after.partners:
            return
        before_last = self._before.terminator(before_op)
        if before_last is not None and self._before.names[before_last] == self._after.names[after_last]:
            self._pairs.pair_all([(before_last, after_last)])
            self._visit(before_last, after_last)

    def _search_behind(self, before_value: int, after_value: int) -> None:
        """Proposes ops of one name from the chains behind two values, nearest first, until two look alike."""
        before = self._before
        after = self._after
        after_chain = [op for op in after.producers(after_value, self._reach) if op not in after.partners]
        if not after_chain:
            return
        before_chain = [op for op in before.producers(before_value, self._reach) if op not in before.partners]
        for after_distance, after_op in enumerate(after_chain):
            for before_distance, before_op in enumerate(before_chain):
                if before.names[before_op] != after.names[after_op]:
                    continue
                distance = before_distance + after_distance
                if distance and not self._pairs.are_in_like_regions(before_op, after_op):
                    continue
                self._propose(before_op, after_op, distance)
                if before.signatures[before_op] == after.signatures[after_op]:
                    return

    def _propose(self, before_op: int, after_op: int, distance: int) -> None:
        looks_different = self._before.signatures[before_op] != self._after.signatures[after_op]
        if looks_different and not self._is_a_name_enough(before_op, after_op, distance):
            return
        if after_op not in self._proposals:
            heappush(self._queue, (-self._after.program.last_line(after_op), after_op))
        self._proposals[after_op].append(_Proposal(looks_different, distance, before_op))

    def _is_a_name_enough(self, before_op: int, after_op: int, distance: int) -> bool:
        if self._before.is_leaf(before_op) and self._after.is_leaf(after_op):
            return self._likeness is Likeness.NAME_EVEN_OF_CONSTANTS and distance == 0
        return self._likeness >= Likeness.NAME
