"""Shares out the added ops of each gap among its removed ops, and then those inside their regions."""

from collections import deque
from collections.abc import Hashable
from typing import NamedTuple

from irstep.diff.changes.added import AddedOps
from irstep.diff.changes.gaps import Gap, gaps_inside
from irstep.diff.changes.growing import UNPLACED, Expansion
from irstep.diff.changes.habits import Habits
from irstep.diff.changes.inputs import Origins
from irstep.diff.changes.removed import RemovedOps
from irstep.diff.changes.search import Search

_FEWEST_REPEATS = 4


class Share(NamedTuple):
    """The expansion of one removed op, or some added ops that the order gives to none."""

    source: int | None
    ops: list[int]
    cost: float
    rivals: list[int]
    """The removed ops that may just as well have made many of these ops."""


class SharedOut(NamedTuple):
    """A gap, and its added ops in shares."""

    gap: Gap
    shares: list[Share]


def share_out(gaps: list[Gap], origins: Origins) -> list[SharedOut]:
    """It searches twice. The second time, it knows what the pass usually does, and who reads each value."""
    if not gaps:
        return []
    before = origins.before
    order = _Order(origins)
    names = {before.names[op] for gap in gaps for op in gap.removed}
    removed = [op for op in before.outermost_unpaired() if before.names[op] in names]
    habits = Habits(before, origins.after)
    habits.note_vanished(removed, except_for={op for gap in gaps for op in gap.removed if not origins.was_folded(op)})
    first = order.search_all(gaps, habits)

    habits = Habits(before, origins.after)
    for _, shares in first:
        habits.note_expansions([(share.source, share.ops) for share in shares])
    habits.note_vanished(removed, except_for={share.source for _, shares in first for share in shares})
    return _without_unclear_bodies(order.search_all(gaps, habits), origins)


def _without_unclear_bodies(found: list[SharedOut], origins: Origins) -> list[SharedOut]:
    """If a needed op of a replaced body got no ops, its neighbours may have them. Then all go to the op around it."""
    before = origins.before
    expanded = {share.source for _, shares in found for share in shares}

    def is_lost(op: int) -> bool:
        return op not in expanded and not origins.may_be_folded(op) and not before.ends_a_region(op)

    unclear: set[int] = set()
    for outer in sorted({gap.outer for gap, _ in found if gap.outer is not None}):
        is_program = not before.has_scalar_body(outer)
        if is_program and any(map(is_lost, before.working(before.unpaired_within(outer)))):
            unclear.update(range(outer, before.program.last_line(outer)))
    return [each for each in found if each.gap.outer not in unclear]


class _Order:
    """The layers of a model repeat, so each text of a gap is searched only once in a round."""

    def __init__(self, origins: Origins) -> None:
        self._origins = origins
        self._before = origins.before
        self._after = origins.after
        self._sources: dict[int, int] = {}
        self._clear: dict[Hashable, list[Expansion]] = {}
        """The gaps that need no second search."""

    def search_all(self, gaps: list[Gap], habits: Habits) -> list[SharedOut]:
        by_text = dict(self._clear)
        waiting = deque(gaps)
        found = []
        while waiting:
            gap = waiting.popleft()
            text = self._before.shapes_of(gap.removed), self._after.shapes_of(gap.added), gap.outer is None
            if text not in by_text:
                by_text[text] = self._even_shares(gap) or self._search(gap, habits, text)
            shares = [self._share(gap, expansion) for expansion in by_text[text]]
            found.append(SharedOut(gap, shares))
            for source, ops, *_ in shares:
                if source is None:
                    for op in ops:
                        self._sources.pop(op, None)
                else:
                    self._sources.update(dict.fromkeys(ops, source))
                    waiting += gaps_inside(source, ops, self._before, self._after)
        return found

    def _even_shares(self, gap: Gap) -> list[Expansion]:
        """If one line was removed several times, and the same few lines added as often, no search is needed."""
        count = len(gap.removed)
        length, rest = divmod(len(gap.added), count)
        if rest or count < _FEWEST_REPEATS or len(set(self._before.shapes_of(gap.removed))) > 1:
            return []
        shapes = self._after.shapes_of(gap.added)
        if shapes != shapes[:length] * count or gap.outer is not None:
            return []
        return [Expansion(index, index * length, (index + 1) * length, 0.0) for index in range(count)]

    def _search(self, gap: Gap, habits: Habits, text: Hashable) -> list[Expansion]:
        removed = RemovedOps(gap.removed, gap.added, self._origins, habits)
        added = AddedOps(gap, self._origins, self._sources, habits)
        expansions = Search(removed, added, self._origins, gap.outer is not None).best().expansions()
        all_fit = all(each.source != UNPLACED and each.cost < 0 for each in expansions)
        if all_fit and len(expansions) == removed.progress[-1]:
            self._clear[text] = expansions
        return expansions

    def _share(self, gap: Gap, expansion: Expansion) -> Share:
        source = None if expansion.source == UNPLACED else self._before.program.op_of(gap.removed[expansion.source])
        rivals = [self._before.program.op_of(gap.removed[index]) for index in expansion.rivals]
        return Share(source, gap.added[expansion.start : expansion.stop], expansion.cost, rivals)
