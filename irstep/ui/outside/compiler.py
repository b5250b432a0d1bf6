"""Keys that act on the compiler that `irstep run` started."""

from irstep.errors import IrstepError
from irstep.session.session import Session
from irstep.ui.state import State


class Compiler:
    """Asks the session to start it again."""

    def __init__(self, state: State, session: Session) -> None:
        self._state = state
        self._session = session

    def do_rerun(self) -> None:
        if not self._session.request.compile:
            raise IrstepError("irstep reruns only a compiler that it started: irstep run -- COMPILER ...")
        self._session.rerun()
        self._state.say("rerunning; Space C compares with the run before")
