"""Named background tasks. Starting one cancels the one before it of that name, which kills its job."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from irstep.errors import IrstepError


class Tasks:
    def __init__(self, on_problem: Callable[[str], None], on_fault: Callable[[Exception], None]) -> None:
        self._on_problem, self._on_fault = on_problem, on_fault
        self._running: dict[str, asyncio.Task[None]] = {}

    def start(self, name: str, work: Coroutine[Any, Any, None]) -> None:
        self.cancel(name)
        task = self._running[name] = asyncio.create_task(work)
        task.add_done_callback(self._report)

    def cancel(self, *names: str) -> bool:
        """Whether any was running."""
        return sum(self._running.pop(name).cancel() for name in names if name in self._running) > 0

    def is_running(self, name: str) -> bool:
        return name in self._running and not self._running[name].done()

    def names(self) -> list[str]:
        return [name for name in self._running if self.is_running(name)]

    def _report(self, task: asyncio.Task[None]) -> None:
        error = None if task.cancelled() else task.exception()
        if isinstance(error, IrstepError):
            self._on_problem(str(error))
        elif isinstance(error, Exception):
            self._on_fault(error)
