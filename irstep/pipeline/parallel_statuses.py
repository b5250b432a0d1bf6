"""Works out the statuses of the steps found so far on another core, while the scan goes on."""

import os
import pickle
import select
from collections.abc import Callable, Sequence

from irstep.pipeline.steps import Status, Step

_WORTH_A_FORK = 32 << 20


class ParallelStatuses:
    def __init__(self, status_of: Callable[[Step], Status]) -> None:
        self._status_of = status_of
        self._handed_out = self._scanned = 0
        self._helper: tuple[int, int, Sequence[tuple[Step, object, object]]] | None = None

    def offer(self, steps: Sequence[Step], scanned: int) -> None:
        if self._helper and select.select([self._helper[1]], [], [], 0)[0]:
            self.collect()
        if self._helper or scanned - self._scanned < _WORTH_A_FORK:
            return
        # A step with both its sides is settled, unless a dump of its own is still to come; `collect` sees to that.
        share = [(step, step.before, step.after) for step in steps[self._handed_out :] if step.before and step.after]
        self._handed_out, self._scanned = len(steps), scanned
        reading, writing = os.pipe()
        if not (pid := os.fork()):
            try:
                os.close(reading)
                answer = pickle.dumps([self._status_of(step) for step, _, _ in share])
                with open(writing, "wb") as pipe:
                    pipe.write(answer)
            finally:
                os._exit(0)
        os.close(writing)
        self._helper = pid, reading, share

    def collect(self) -> None:
        """Whatever a helper did not deliver is worked out when it is asked for."""
        if not self._helper:
            return
        (pid, reading, share), self._helper = self._helper, None
        with open(reading, "rb") as pipe:
            answer = pipe.read()
        os.waitpid(pid, 0)
        for (step, before, after), status in zip(share, pickle.loads(answer) if answer else (), strict=False):
            if step.before is before and step.after is after and not step.marks("crash"):
                step.known_status = status
