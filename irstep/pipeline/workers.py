"""Spreads work on a large log over the cores. Each worker is a fork, so it holds the index without being sent it."""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from irstep.errors import IrstepError

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_WORKERS = 8
_TASKS_IN_ADVANCE = 3
"""For each worker, so that one long task does not leave the others idle."""
_SHARES_PER_WORKER = 128

_inherited: list[Callable[[Any], Any]] = []
"""In a worker: its work, which came with the fork and so need not be pickled."""


def on_every_core(
    work: Callable[[Task], Result], tasks: Iterable[Task], is_worth_forking: bool, in_advance: int = _TASKS_IN_ADVANCE
) -> Generator[Result, None, None]:
    """The results in order. Only a few tasks are taken in advance, so the rest may depend on earlier results."""
    workers = _workers()
    if workers == 1 or not is_worth_forking:
        yield from map(work, tasks)
        return
    # These take longer to import than a small log takes to read.
    from concurrent.futures import Future
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("fork"), initializer=_start_worker, initargs=(work,))
    started: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            started.append(pool.submit(_work_in_worker, task))
            if len(started) == workers * in_advance:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    except BrokenProcessPool:
        raise IrstepError("a process that compares steps was stopped, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def in_shares(work: Callable[[Task], Result], tasks: Sequence[Task], is_worth_forking: bool) -> Iterator[Result]:
    """The same for many small tasks. A worker takes neighbours, since one step's after is the next one's before."""
    size = max(1, len(tasks) // (_workers() * _SHARES_PER_WORKER))
    shares = [tasks[start : start + size] for start in range(0, len(tasks), size)]
    for results in on_every_core(lambda share: list(map(work, share)), shares, is_worth_forking, len(shares)):
        yield from results


def _workers() -> int:
    return min(os.cpu_count() or 1, _MOST_WORKERS)


def _start_worker(work: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it with no traceback.
    _inherited.append(work)


def _work_in_worker(task: object) -> Any:
    return _inherited[0](task)
