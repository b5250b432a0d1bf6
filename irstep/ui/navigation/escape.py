"""What Escape does."""

from irstep.ui.background import Background
from irstep.ui.drawer.drawer import Drawer
from irstep.ui.navigation.searcher import Searcher
from irstep.ui.state import PaneName, State
from irstep.ui.widgets.pane import Panes


class Escape:
    """Undoes one thing each time, the most passing first."""

    def __init__(self, state: State, background: Background, panes: Panes, drawer: Drawer, searcher: Searcher) -> None:
        self._state = state
        self._background = background
        self._panes = panes
        self._drawer = drawer
        self._searcher = searcher

    def do_escape(self) -> None:
        state = self._state
        if self._panes.active.selection_start is not None:
            self._panes.active.end_selection()
        elif self._background.can_interrupt:
            self._background.interrupt()
            state.say("cancelled")
        elif state.focus is PaneName.IR:
            state.focus = PaneName.DRAWER if state.drawer and state.drawer.was_asked_for else PaneName.TIMELINE
        elif state.focus is PaneName.DRAWER and state.drawer and not state.drawer.was_asked_for:
            state.focus = PaneName.TIMELINE
        elif state.drawer:
            self._drawer.close()
        else:
            self._searcher.clear_highlight()
