"""`:w` and `:stdout`."""

import os
from collections.abc import AsyncIterator, Callable

from irstep.errors import IrstepError
from irstep.session import jobs
from irstep.session.session import Session
from irstep.ui.background import Background
from irstep.ui.keys.action import Typed
from irstep.ui.state import State


class Saving:
    """Writes in a job, since a log can take long to copy."""

    def __init__(self, state: State, session: Session, background: Background, show_stdout: Callable[[], None]) -> None:
        self._state = state
        self._session = session
        self._show_stdout = show_stdout
        self._writing = background.interruptible_lane("save")

    def command_write(self, typed: Typed) -> None:
        if not typed.words:
            raise IrstepError("name a file: :w FILE")
        path = os.path.expanduser(typed.words)
        self._writing.start(self._report, path, self._session.ask(jobs.raw.save_log, path, force=typed.is_forced))

    def command_stdout(self, typed: Typed) -> None:
        if not typed.words:
            self._show_stdout()
            return
        path = os.path.expanduser(typed.words)
        self._writing.start(self._report, path, self._session.ask(jobs.raw.save_stdout, path, force=typed.is_forced))

    async def _report(self, path: str, reports: AsyncIterator[str]) -> None:
        self._state.say(f"writing {path}\u2026")
        async for words in reports:
            self._state.say(words)
