"""The gutter that names the pass that made each line."""

from irstep.report.document import Document
from irstep.session.jobs import documents
from irstep.session.session import Session
from irstep.ui.background import Background
from irstep.ui.ir.pane import IrPane
from irstep.ui.state import State


class Makers:
    """Fills the gutter anew for each document, starting near the cursor."""

    def __init__(self, state: State, session: Session, background: Background, pane: IrPane) -> None:
        self._state = state
        self._session = session
        self._pane = pane
        self._loading = background.lane("makers")
        self._filled_for: Document | None = None

    def do_toggle_makers(self) -> None:
        self._pane.makers = {} if self._pane.makers is None else None
        self._filled_for = None
        self._loading.cancel()
        self._pane.redraw()

    def catch_up(self) -> None:
        document = self._pane.document
        if self._pane.makers is None or document is self._filled_for:
            return
        self._filled_for = document
        self._loading.cancel()
        self._pane.makers = {}
        self._pane.redraw()
        step = self._state.step
        if step and document and not document.pending and self._state.shows_own_ir:
            self._loading.start(self._load, step.number, self._pane.makers)

    async def _load(self, number: int, makers: dict[int, str]) -> None:
        place = self._pane.place()
        async for found in self._session.ask(documents.makers, number, place.line if place else 0):
            rows = self._state.steps.rows
            for line, step in found.items():
                if step <= len(rows):  # A rerun may have emptied the rows since the job began.
                    makers[line] = f"{step} {rows[step - 1].name}"
            self._pane.redraw()
