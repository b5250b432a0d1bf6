"""Work that waits for a job, run in Textual's workers. Cancelling a worker kills the job that it waits for."""

from collections.abc import Awaitable, Callable
from typing import ParamSpec

from textual.dom import DOMNode
from textual.worker import Worker

from irstep.errors import IrstepError
from irstep.ui.state import State

P = ParamSpec("P")


class Lane:
    """A group of workers of which only the newest runs. An IrstepError in it is shown on the bottom bar."""

    def __init__(self, name: str, node: DOMNode, state: State) -> None:
        self._name = name
        self._node = node
        self._state = state
        self._worker: Worker[None] | None = None

    @property
    def is_running(self) -> bool:
        return bool(self._worker and not self._worker.is_finished)

    def start(self, work: Callable[P, Awaitable[None]], *arguments: P.args, **keywords: P.kwargs) -> None:
        async def run() -> None:
            try:
                await work(*arguments, **keywords)
            except IrstepError as error:
                self._state.say(str(error), "error")

        self._worker = self._node.run_worker(run, group=self._name, description=self._name, exclusive=True)

    def cancel(self) -> None:
        if self._worker:
            self._worker.cancel()
        self._worker = None


class Background:
    """Gives controllers their lanes, so that they need not hold the app."""

    def __init__(self, node: DOMNode, state: State) -> None:
        self._node = node
        self._state = state
        self._interruptible: list[Lane] = []

    def lane(self, name: str) -> Lane:
        return Lane(name, self._node, self._state)

    def interruptible_lane(self, name: str) -> Lane:
        """For work that the user waits for, and that Escape cancels."""
        lane = self.lane(name)
        self._interruptible.append(lane)
        return lane

    @property
    def can_interrupt(self) -> bool:
        return any(lane.is_running for lane in self._interruptible)

    def interrupt(self) -> None:
        for lane in self._interruptible:
            lane.cancel()
