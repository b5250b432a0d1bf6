"""Counts something in the IR on both sides of each step that changed it: matches of a pattern, or ops by dialect."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from irstep.diff.result import dialect_of
from irstep.errors import IrstepError
from irstep.log.llvm_body import PATCH
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step
from irstep.pipeline.versions import Version

T = TypeVar("T")
_OP = re.compile(rb'\n *+(?:%[^=\n]*+= )?"?([a-z_][\w.]*+)(?!:)')


class Change(NamedTuple):
    step: Step
    before: int | None
    """None where the log does not show the op before the step."""
    after: int


def compile_pattern(pattern: str) -> re.Pattern[bytes]:
    try:
        return re.compile(pattern.encode(), re.M)
    except (re.error, OverflowError, RecursionError) as error:
        raise IrstepError(f"{pattern!r} is not a regular expression: {error}") from None


def find(log: Log, pattern: str) -> Iterator[Change]:
    """The steps where the number of matches rises or falls. Aliases are written out, so each use counts."""
    search = compile_pattern(pattern).findall
    for step, before, after in measure_steps(log, lambda version: len(search(log.texts.expanded(version)))):
        if (before or 0) != after:
            yield Change(step, before, after)


def overview(log: Log) -> Iterator[tuple[Step, Counter[str]]]:
    """The ops by dialect in all that is known of the program, after each step that changed them."""

    def count(version: Version) -> Counter[str]:
        dialects: Counter[str] = Counter()
        for name, number in Counter(_OP.findall(b"\n" + log.texts.shown(version, blobs=False))).items():
            dialects["llvm" if version.dump.header.llvm else dialect_of(name.decode())] += number
        return dialects

    parents = log.parents()
    totals: dict[int, Counter[str]] = {}
    for step, before, after in measure_steps(log, count):
        if step.number in parents or not step.line:
            continue
        total = totals.get(step.run, before or Counter())
        totals[step.run] = after if step.on_top else total + after - (before or Counter())
        if totals[step.run] != total:
            yield step, totals[step.run]


def measure_steps(log: Log, measure: Callable[[Version], T]) -> Iterator[tuple[Step, T | None, T]]:
    known: dict[int, T] = {}

    def measured(version: Version) -> T:
        if not version.is_whole_dump or version.dump.body.op == PATCH:
            return measure(version)
        digest = version.dump.body.digest  # One step's after is the next one's before.
        return known[digest] if digest in known else known.setdefault(digest, measure(version))

    for step in log.through(log.steps):
        if step.after and (step.number == 1 or log.status(step) != "unchanged"):
            yield step, measured(step.before) if step.before else None, measured(step.after)
