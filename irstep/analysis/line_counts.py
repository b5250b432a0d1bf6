"""How many lines each step added, removed, changed and moved. It takes a diff for each, so it can use every core."""

from collections.abc import Sequence

from irstep.analysis.sides import sides_of
from irstep.analysis.workers import on_every_core, workers_for
from irstep.diff.result import Counts
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step

_SHARES_PER_WORKER = 16
"""A worker takes neighbouring steps, since one's after is the next one's before, and is read only once."""


def line_counts(log: Log, steps: Sequence[Step]) -> dict[int, Counts]:
    """By step number, for the steps that may have changed something and have both sides."""
    numbers = [step.number for step in steps if log.status(step) != "unchanged"]
    size = max(1, len(numbers) // (workers_for(log) * _SHARES_PER_WORKER))
    shares = [numbers[start : start + size] for start in range(0, len(numbers), size)]
    counts: dict[int, Counts] = {}
    for done, of_share in enumerate(on_every_core(log, _counts_of, shares)):
        log.on_progress(done / len(shares))
        counts.update(of_share)
    return counts


def _counts_of(log: Log, numbers: list[int]) -> dict[int, Counts]:
    diffs = ((number, sides_of(log, log.step(number)).diff()) for number in numbers)
    return {number: diff.counts for number, diff in diffs if diff}
