"""Finds the expansion of each removed op of a gap: the added ops that took its place.

A rewrite inserts its ops just before the op that it replaces, so the expansions are in the order of the removed ops.
What an expansion should read depends on how the ops above it were shared out. So this is a beam search: it goes from
one added op to the next, and keeps the few ways that cost least so far.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from irstep.compilers.ops import is_cast
from irstep.diff.changes import costs
from irstep.diff.changes.added import OUTSIDE, AddedOps, Ending, Read
from irstep.diff.changes.fit import Removed
from irstep.diff.changes.growing import UNPLACED, Decided, Finished, Growing
from irstep.diff.changes.inputs import Data, Origins
from irstep.diff.changes.likeness import Agreement, full_name
from irstep.diff.changes.removed import RemovedOps

_CREDITS = (1.2, 0.0)
"""The ways are ranked twice: with this much off for each removed op that they have dealt with, and with nothing off.

By cost alone, one expansion that swallows everything would crowd out the truth. By progress alone, a way that runs
ahead through one long expansion would.
"""
_MOST_FOR_ONE_OP = 2
_MOST_DEBT = 2.0
_SURE_AFTER = 3
_GOOD_FIT = 0.25
_SHORT = 10
_LONG_LIFE = 100


class _Beam(NamedTuple):
    """How much each ranking keeps."""

    ways: int
    finished: int
    margin: float
    """What costs this much more than the best is dropped."""


_WHEN_UNSURE = _Beam(ways=18, finished=5, margin=12.0)
_WHEN_SURE = _Beam(ways=8, finished=3, margin=4.5)


class Search:
    """The search in one gap."""

    def __init__(self, removed: RemovedOps, added: AddedOps, origins: Origins, is_inner: bool) -> None:
        """In an inner gap, what no inner op became is the work of the op around them, so it costs nothing."""
        self._removed = removed
        self._added = added
        self._after = origins.after
        self._is_inner = is_inner
        self._decided = Decided(origins)
        self._beam = _WHEN_UNSURE

    def best(self) -> Finished:
        ways: list[Growing] = []
        finished = [Finished()]
        for index in range(len(self._added.ops)):
            reads = self._added.reads(index)
            self._grow(ways, index, reads)
            started = list(self._started(finished, ways, index, reads))
            self._grow(started, index, reads)
            ways = self._best_few(ways + started)
            self._added.advance()
            finished = self._finished(ways, index + 1)
            self._decided.follow(finished[0])
            self._beam = _WHEN_SURE if _is_sure(finished[0]) else _WHEN_UNSURE
        end = len(self._removed.lines)
        whole = (each._replace(cost=each.cost + self._skip_cost(each, end)) for each in finished)
        return min(whole, key=lambda each: each.cost)

    def _skip_cost(self, finished: Finished, source: int) -> float:
        """For going on with that removed op."""
        if source <= finished.place:
            return costs.BACK
        totals = self._removed.skip_totals
        return max(0.0, totals[source] - totals[finished.reach + 1])

    def _started(
        self, finished: list[Finished], ways: list[Growing], index: int, reads: list[Read]
    ) -> Iterator[Growing]:
        progress = self._removed.progress
        limits = [(credit, self._limit(ways, credit)) for credit in _CREDITS]
        for above in finished:
            if not above.last or above.last.source != UNPLACED:
                yield Growing(above, UNPLACED, None, index, 0.0 if self._is_inner else costs.UNPLACED, self._decided)
            origins = [self._decided.origin_of(read, above) for read in reads[:3]]
            for source in self._removed.candidates(above.place, self._added.ops[index], origins):
                cost = self._removed.start_costs[source] + self._skip_cost(above, source)
                reached = progress[max(source, above.reach) + 1]
                if any(above.cost + cost - credit * reached < limit for credit, limit in limits):
                    removed = self._removed[source]
                    cost += self._block_cost(removed, index)
                    yield Growing(above, source, removed, index, cost, self._decided)

    def _limit(self, ways: list[Growing], credit: float) -> float:
        progress = self._removed.progress
        return min((way.cost - credit * progress[way.reach + 1] for way in ways), default=inf) + self._beam.margin

    def _block_cost(self, removed: Removed, index: int) -> float:
        """For starting an expansion at this op. A block with arguments is made by the rewrite that branches to it."""
        starts_a_block = self._added.starts_a_block(index)
        if removed.is_dissolved:
            differs = starts_a_block and self._after.program.shapes[self._added.ops[index] - 1].results > 1
        else:
            differs = index > 0 and starts_a_block != removed.starts_a_block
        return costs.BLOCK_STARTS_DIFFER if differs else 0.0

    def _grow(self, ways: list[Growing], index: int, reads: list[Read]) -> None:
        op = self._added.ops[index]
        starts_a_block = self._added.starts_a_block(index)
        has_arguments = starts_a_block and self._after.program.shapes[op - 1].results > 1
        is_unused = self._after.is_unused(op)
        life = self._added.lives[index] - _LONG_LIFE
        originals = self._removed.holders_of_original(op)
        for way in ways:
            removed = way.removed
            if not removed:
                way.cost += self._unplaced_cost(way, reads)
                continue
            way.read(reads, removed)
            agreement = removed.agreement(op)
            is_first_namesake = agreement is Agreement.WHOLE and way.agreement is not Agreement.WHOLE
            if is_first_namesake and reads and reads[0].maker >= way.start and removed.could_read(reads[0].value):
                way.cost += costs.NAMESAKE_STANDS_LATE
            way.note_name(agreement, index)
            if life > 3 * removed.lifetime + 7 * self._removed.usual_length:
                way.note_long_lived()
            if is_unused and not removed.has_unused_result:
                way.note_unused_value()
            # A loop's start makes blocks with arguments, and its end makes others.
            may_make_the_block = removed.is_dissolved and not (has_arguments and removed.is_an_end)
            if starts_a_block and way.start < index and not may_make_the_block:
                way.note_another_block()
            if originals and removed.op not in originals and not agreement:
                way.note_copy_from_another()
            if removed.is_constant and not _reads_only_constants(reads, way.start):
                way.cost += costs.WORK_FROM_A_CONSTANT

    def _unplaced_cost(self, way: Growing, reads: list[Read]) -> float:
        """Ops that only pack arguments or compute ids are often put at the top of a function, far from their user."""
        above = [read for read in reads if read.maker < way.start and not read.is_shared]
        if self._is_inner:
            above = [read for read in above if read.maker != OUTSIDE]
        reads_work = not all(isinstance(read.origin, Data) for read in above)
        return costs.EACH_UNPLACED + (costs.UNPLACED_READ if reads_work else 0.0)

    def _best_few(self, ways: list[Growing]) -> list[Growing]:
        """The cheapest that is unplaced always stays. It is the way back once the others have all gone wrong."""
        progress = self._removed.progress
        kept: dict[Growing, None] = {}
        for credit in _CREDITS:
            # Only one ranking counts debts, since a true expansion has them too until it is whole.
            scores = {way: way.cost + (way.debt - credit * progress[way.reach + 1] if credit else 0.0) for way in ways}
            ranked = sorted(ways, key=scores.__getitem__)
            counts: Counter[tuple[int, int]] = Counter()
            room = self._beam.ways
            for way in ranked:
                if not room or scores[way] > scores[ranked[0]] + self._beam.margin:
                    break
                counts[way.source, way.place] += 1
                if counts[way.source, way.place] <= _MOST_FOR_ONE_OP:
                    kept[way] = None
                    room -= 1
            if unplaced := next((way for way in ranked if not way.removed), None):
                kept[unplaced] = None
        return list(kept)

    def _finished(self, ways: list[Growing], stop: int) -> list[Finished]:
        """The best of those that end here, the likeliest first."""
        endings = {start: self._added.ending(start) for start in {way.start for way in ways if way.removed}}
        totals: dict[Growing, float] = {}
        cheapest: dict[int, Growing] = {}
        for way in ways:
            totals[way] = way.cost + self._added.cut_costs[stop]
            if way.removed:
                totals[way] += self._end_cost(way, way.removed, endings[way.start], stop)
                way.debt = max(0.0, min(_MOST_DEBT, (totals[way] - way.cost) / 2))
            if way.place not in cheapest or totals[way] < totals[cheapest[way.place]]:
                cheapest[way.place] = way
        chosen = list(cheapest.values())
        if stop < len(self._added.ops):
            leading = [way for credit in _CREDITS for way in self._leading(chosen, totals, credit)]
            chosen = list(dict.fromkeys(leading))
        return [self._finish(way, ways, totals, stop) for way in chosen]

    def _finish(self, way: Growing, ways: list[Growing], totals: dict[Growing, float], stop: int) -> Finished:
        def finish(each: Growing, rival: Finished | None = None) -> Finished:
            return each.finished(stop, totals[each], self._added.leaves_a_value(each.start), rival)

        limit = totals[way] + costs.TIE
        rivals = (each for each in ways if each.place == way.place and each is not way and totals[each] < limit)
        return finish(way, next(map(finish, rivals), None))

    def _leading(self, ways: list[Growing], totals: dict[Growing, float], credit: float) -> list[Growing]:
        progress = self._removed.progress
        ranked = sorted(ways, key=lambda way: totals[way] - credit * progress[way.reach + 1])
        return ranked[: self._beam.finished]

    def _end_cost(self, way: Growing, removed: Removed, ending: Ending, stop: int) -> float:
        length = stop - way.start
        cost = removed.end_cost(ending, way.unread)
        if ending.values and way.must_reach > self._after.program.last_line(ending.last):
            cost += costs.OPERAND_LIVES_ON
        owes_a_result = removed.has_unused_result and not self._after.is_unused(ending.last)
        is_good_end = cost < 0 and (removed.type or way.agreement is Agreement.WHOLE)
        if is_good_end and not owes_a_result and not self._added.only_tidies_up[stop]:
            way.note_good_end()
        if not way.agreement and length < _SHORT and removed.name in self._removed.names_among_added:
            cost += costs.NAME_MISSING
        if not way.agreement and length == 1 and removed.keeps_its_type and is_cast(self._after.names[ending.last]):
            cost += costs.ONLY_A_CAST
        if (
            not way.agreement
            and length == 1
            and full_name(self._after.program.shapes[ending.last]) in self._removed.names_among_removed
        ):
            cost += costs.NAME_OF_ANOTHER
        return cost + costs.UNEVEN / length


def _reads_only_constants(reads: Sequence[Read], start: int) -> bool:
    """Or values of the expansion that starts at `start`."""
    return bool(reads) and all(read.maker >= start or isinstance(read.origin, Data) for read in reads)


def _is_sure(finished: Finished) -> bool:
    """Whether the last few expansions but the newest all fit well. Then fewer rivals need be kept."""
    earlier = finished.earlier
    for _ in range(_SURE_AFTER):
        if not earlier or not earlier.last or earlier.last.source == UNPLACED or earlier.last.cost > _GOOD_FIT:
            return False
        earlier = earlier.earlier
    return True
