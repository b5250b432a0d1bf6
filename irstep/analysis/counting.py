"""Counts something in the IR on both sides of each step that changed it."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from irstep.errors import IrstepError
from irstep.log.llvm_body import PATCH
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step
from irstep.pipeline.versions import Version

T = TypeVar("T")


def compile_pattern(pattern: str) -> re.Pattern[bytes]:
    try:
        return re.compile(pattern.encode(), re.M)
    except (re.error, OverflowError, RecursionError) as error:
        raise IrstepError(f"{pattern!r} is not a regular expression: {error}") from None


def measure_steps(log: Log, measure: Callable[[Version], T]) -> Iterator[tuple[Step, T | None, T]]:
    """Each step with the measures of its IR before and after. The first is None where the log lacks that side."""
    by_digest: dict[int, T] = {}

    def measure_once(version: Version) -> T:
        """One step's after is the next one's before."""
        body = version.dump.body
        if not version.is_whole_dump or body.op == PATCH:
            return measure(version)
        if body.digest not in by_digest:
            by_digest[body.digest] = measure(version)
        return by_digest[body.digest]

    for step in log.through(log.steps):
        if step.after and (step.number == 1 or log.status(step) != "unchanged"):
            before = measure_once(step.before) if step.before else None
            yield step, before, measure_once(step.after)
