"""Works out the statuses of the steps found so far in a forked process, while the scan goes on."""

import os
import pickle
import select
from collections.abc import Callable, Sequence
from typing import NamedTuple

from irstep.pipeline.steps import Status, Step
from irstep.pipeline.versions import Version

_WORTH_A_FORK = 32 << 20


class _Task(NamedTuple):
    """A step, and the sides that it had at the fork. A dump that came later may have changed them."""

    step: Step
    before: Version
    after: Version

    def keep(self, status: Status) -> None:
        """Unless the log has since shown more of the step: another side, or a crash."""
        step = self.step
        if step.before is self.before and step.after is self.after and not step.marks("crash"):
            step.known_status = status


class _Worker(NamedTuple):
    pid: int
    pipe: int
    tasks: list[_Task]


class ParallelStatuses:
    """Keeps at most one worker busy. A status that none delivers is worked out when it is asked for."""

    def __init__(self, status_of: Callable[[Step], Status]) -> None:
        self._status_of = status_of
        self._steps_handed_out = 0
        self._scanned_at_fork = 0
        self._worker: _Worker | None = None

    def offer(self, steps: Sequence[Step], scanned: int) -> None:
        if self._worker and select.select([self._worker.pipe], [], [], 0)[0]:
            self._collect()
        if self._worker or scanned - self._scanned_at_fork < _WORTH_A_FORK:
            return
        self._worker = self._fork(self._tasks_left(steps))
        self._steps_handed_out = len(steps)
        self._scanned_at_fork = scanned

    def finish(self, steps: Sequence[Step]) -> None:
        """Does the steps that the last worker was not given, instead of only waiting for it."""
        if self._worker:
            for task in self._tasks_left(steps):
                task.keep(self._status_of(task.step))
        self._collect()

    def _tasks_left(self, steps: Sequence[Step]) -> list[_Task]:
        left = steps[self._steps_handed_out :]
        return [_Task(step, step.before, step.after) for step in left if step.before and step.after]

    def _collect(self) -> None:
        worker = self._worker
        if not worker:
            return
        self._worker = None
        with open(worker.pipe, "rb") as pipe:
            answer = pipe.read()
        os.waitpid(worker.pid, 0)
        statuses = pickle.loads(answer) if answer else []
        for task, status in zip(worker.tasks, statuses, strict=False):
            task.keep(status)

    def _fork(self, tasks: list[_Task]) -> _Worker:
        reading, writing = os.pipe()
        pid = os.fork()
        if pid == 0:
            try:
                os.close(reading)
                answer = pickle.dumps([self._status_of(task.step) for task in tasks])
                with open(writing, "wb") as pipe:
                    pipe.write(answer)
            finally:
                os._exit(0)
        os.close(writing)
        return _Worker(pid, reading, tasks)
