"""Gives each step its figures from the timing and statistics reports at the end of its compile."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from irstep.log.reports import read_statistics, read_times
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step

T = TypeVar("T")


class Figures(NamedTuple):
    seconds: float | None = None
    shared: bool = False
    """The report gives one figure for all executions of the pass."""
    statistics: dict[str, int] | None = None


def figures_of(log: Log) -> dict[int, Figures]:
    figures: dict[int, Figures] = {}
    for owner in log.steps:
        for gap in (gap for gap in owner.gaps if gap.marks and gap.has("report")):
            steps = [step for step in log.steps if step.run == owner.run]
            start = max(gap.span.start, next(m.offset for m in gap.marks if m.kind == "report") - (1 << 20))
            blocks = log.texts.unwrapped(gap.span._replace(start=start, end=min(gap.span.end, start + (8 << 20))))
            text = b"".join(block for _, block in blocks).decode(errors="replace")
            for step, times, shared in _assign(steps, read_times(text)):
                figures[step.number] = Figures(sum(times), shared)
            for step, counters, _ in _assign(steps, read_statistics(text)):
                totals = {name: sum(each.get(name, 0) for each in counters) for name in counters[0]}
                figures[step.number] = figures.get(step.number, Figures())._replace(statistics=totals)
    return figures


def _assign(steps: list[Step], rows: Iterable[tuple[str, T]]) -> Iterator[tuple[Step, list[T], bool]]:
    """A report has a row for each place in the pipeline, whatever the number of functions that it ran on."""
    values, runs = defaultdict(list), defaultdict(list)
    for name, value in rows:
        values[name].append(value)
    for step in steps:
        runs[step.name].append(step)
    for name, found in values.items():
        one_each = len(found) == len(runs[name])
        for index, step in enumerate(runs[name]):
            yield step, [found[index]] if one_each else found, not one_each
