"""Comparing with the other run: a second log, or the run before a rerun."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from irstep.errors import IrstepError
from irstep.session import jobs
from irstep.session.batches import Verdicts
from irstep.session.session import Session
from irstep.session.workspace import NO_OTHER_RUN, Request
from irstep.ui.drawer.drawer import Drawer
from irstep.ui.state import ComparedRun, State
from irstep.ui.topic import Content, Topic


@dataclass(frozen=True)
class Differences(Topic):
    """Where the two runs diverge."""

    on_verdicts: Callable[[Verdicts], None]

    @property
    def title(self) -> str:
        return "Compared"

    async def contents(self, session: Session) -> AsyncIterator[Content]:
        async for result in session.ask(jobs.compare.compare):
            if isinstance(result, Verdicts):
                self.on_verdicts(result)
            else:
                yield result


class Comparison:
    """The only writer of `state.compared_run`."""

    def __init__(self, state: State, request: Request, drawer: Drawer, select_step: Callable[[int], None]) -> None:
        self._state = state
        self._drawer = drawer
        self._select_step = select_step
        self._starts_by_itself = request.other is not None
        self._generation = 0

    def do_compare(self) -> None:
        if self._state.compared_run:
            self._stop()
        elif self._state.steps.latest.can_compare:
            self._start()
        else:
            raise IrstepError(NO_OTHER_RUN)

    def catch_up(self) -> None:
        latest = self._state.steps.latest
        if self._state.compared_run and latest.generation != self._generation:
            self._stop()
        if self._starts_by_itself and not latest.is_open and not latest.is_scanning:
            self._starts_by_itself = False
            self._start()

    def _start(self) -> None:
        self._generation = self._state.steps.latest.generation
        self._state.compared_run = ComparedRun()
        self._drawer.show(Differences(self._take_verdicts))

    def _stop(self) -> None:
        self._state.compared_run = None
        self._drawer.close()

    def _take_verdicts(self, verdicts: Verdicts) -> None:
        self._state.compared_run = ComparedRun(verdicts.differing)
        if verdicts.first:
            self._select_step(verdicts.first)
