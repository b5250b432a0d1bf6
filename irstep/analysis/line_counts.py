"""How many lines each step added, removed, changed and moved. It takes a diff for each, so it can use every core."""

from collections.abc import Sequence

from irstep.analysis.sides import sides_of
from irstep.diff.counts import LARGEST_DISPATCH, LineCounter
from irstep.diff.result import Counts
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step
from irstep.pipeline.workers import in_shares


def line_counts(log: Log, steps: Sequence[Step]) -> dict[int, Counts]:
    """By step number, for the steps that may have changed something and have both sides."""
    counter = LineCounter()

    def counts_of(number: int) -> Counts | None:
        before, after, language, spliced, _ = sides_of(log, log.step(number))
        return None if before is None or after is None else counter.counts(before, after, language, spliced)

    changed = [step for step in steps if log.status(step) != "unchanged"]
    # Large steps come first, so that no worker ends long after the others.
    changed.sort(key=_is_large, reverse=True)
    found = in_shares(counts_of, [step.number for step in changed], log.is_large)
    return {step.number: counts for step, counts in zip(log.through(changed), found, strict=True) if counts}


def _is_large(step: Step) -> bool:
    return step.after is not None and step.after.span.end - step.after.span.start >= LARGEST_DISPATCH
