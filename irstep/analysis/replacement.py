"""Which op an added op stands for, or the other way round, as the diff's changes have it."""

from typing import NamedTuple

from irstep.certainty import Certainty, least_sure
from irstep.diff.changes.gather import Members
from irstep.diff.changes.titles import main_added
from irstep.diff.diff import Comparison


class Counterparts(NamedTuple):
    """The ops on the other side of a step. The first is the one to follow."""

    lines: list[int]
    certainty: Certainty


def came_from(comparison: Comparison, added: int) -> Counterparts:
    """The one op before that an added op came from, or none."""
    sources = comparison.sources
    if added in sources.of:
        return Counterparts([sources.of[added]], sources.certainty(added))
    change = comparison.changes.at_after(added)
    if change is None or change.source is None:
        return Counterparts([], Certainty.INFERRED)
    return Counterparts([change.source], Certainty.INFERRED)


def became(comparison: Comparison, removed: int) -> Counterparts:
    """The ops that do a removed op's work now, without their constants and checks. The one with its result is first."""
    sources = comparison.sources
    made = sources.made_from.get(removed)
    if made:
        lines = main_added(Members(removed, added=made), sources.after)
        return Counterparts(_result_first(lines, comparison), least_sure(*map(sources.certainty, lines)))
    change = comparison.changes.at_before(removed)
    if change is None or change.source is None or change.source == removed or not sources.before.working([removed]):
        return Counterparts([], Certainty.INFERRED)
    # It was fused into another op.
    partner = comparison.diff.before_partners[change.source]
    lines = [partner] if partner >= 0 else became(comparison, change.source).lines
    return Counterparts(lines, Certainty.INFERRED)


def _result_first(lines: list[int], comparison: Comparison) -> list[int]:
    after = comparison.sources.after
    outermost = [op for op in lines if after.program.parents[op] not in lines]
    return [outermost[-1], *(op for op in lines if op != outermost[-1])]
