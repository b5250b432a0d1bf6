"""How many lines each step added, removed, changed and moved. It takes a diff for each, so it can use every core."""

import os
import signal
from collections.abc import Iterator, Sequence

from irstep.analysis.sides import sides_of
from irstep.diff.result import Counts
from irstep.errors import IrstepError
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step

_WORTH_FORKING = 4 << 20
_MOST_WORKERS = 8
_SHARES_PER_WORKER = 16
"""A worker takes neighbouring steps, since one's after is the next one's before, and is read only once."""

_inherited: list[Log] = []
"""In a worker: the log, which came with the fork."""


def line_counts(log: Log, steps: Sequence[Step]) -> dict[int, Counts]:
    """By step number, for the steps that may have changed something and have both sides."""
    numbers = [step.number for step in steps if log.status(step) != "unchanged"]
    workers = min(os.cpu_count() or 1, _MOST_WORKERS)
    in_parallel = workers > 1 and log.store.size() > _WORTH_FORKING
    results = _in_parallel(log, numbers, workers) if in_parallel else (_counts(log, number) for number in numbers)
    counts = {}
    for done, (number, result) in enumerate(zip(numbers, results, strict=True)):
        log.on_progress(done / len(numbers))
        if result:
            counts[number] = result
    return counts


def _counts(log: Log, number: int) -> Counts | None:
    diff = sides_of(log, log.step(number)).diff()
    return diff.counts if diff else None


def _counts_in_worker(number: int) -> Counts | None:
    return _counts(_inherited[0], number)


def _in_parallel(log: Log, numbers: list[int], workers: int) -> Iterator[Counts | None]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    share = max(1, len(numbers) // (workers * _SHARES_PER_WORKER))
    pool = ProcessPoolExecutor(workers, get_context("fork"), initializer=_start_worker, initargs=(log,))
    try:
        yield from pool.map(_counts_in_worker, numbers, chunksize=share)
    except BrokenProcessPool:
        raise IrstepError("a process that diffs steps was stopped, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(log: Log) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it with no traceback.
    _inherited.append(log)
