"""Opens and closes the drawer, fills it with a topic's lines, and keeps it on the selected step."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace

from irstep.errors import IrstepError
from irstep.report.listing import paragraph
from irstep.session.batches import Batch, Heading, NotRun, batch_of
from irstep.session.session import Session
from irstep.ui.background import Background
from irstep.ui.drawer.consent import consent_lines
from irstep.ui.drawer.pane import ListingPane
from irstep.ui.keys.action import Typed
from irstep.ui.state import PaneName, State
from irstep.ui.topic import BetterLines, CloseFolds, Content, ReplaceLines, Topic

_SECONDS_BETWEEN_REFILLS = 0.5


class Drawer:
    """The only writer of `state.drawer`."""

    def __init__(self, state: State, session: Session, background: Background, pane: ListingPane) -> None:
        self._state = state
        self._session = session
        self._pane = pane
        self._filling = background.lane("drawer")
        self.allowed: frozenset[str] = frozenset()
        """The risky options that the user has agreed to."""
        self._awaiting_consent: frozenset[str] = frozenset()
        """The risky options that are on the screen, after a rerun was refused."""
        self._generation = 0
        """The log's generation when the topic was read. If it has risen since, the topic is read again."""

    def open(self, topic: Topic, log_line: int | None = None) -> None:
        """With the focus in it, and the cursor on that line of the log once it has come."""
        self.show(topic, log_line)
        self._state.focus = PaneName.DRAWER

    def show(self, topic: Topic, log_line: int | None = None) -> None:
        """As `open`, but the focus stays where it is."""
        topic = replace(topic, allowed=self.allowed)
        self._generation = self._state.steps.latest.generation
        self._state.drawer = topic
        self._state.rewrite = None
        self._clear(topic.title)
        self._pane.wraps = topic.wraps
        for content in topic.first_contents():
            self._take(content)
        self._filling.start(self._fill, topic, log_line)

    def refill(self, topic: Topic) -> None:
        """For a newer form of what it shows: the lines are replaced all at once, and the cursor stays."""
        self._state.drawer = topic
        self._filling.start(self._refill, topic)

    def close(self) -> None:
        self._state.drawer = None
        self._state.rewrite = None
        self._filling.cancel()
        self._clear("")
        if self._pane.is_active:
            self._state.focus = PaneName.TIMELINE

    def command_allow(self, _: Typed) -> None:
        """A command and not a key, so that nothing typed ahead or by a slip can agree."""
        if not (self._state.drawer and self._awaiting_consent):
            raise IrstepError("no rerun is waiting to be allowed")
        self.allowed |= self._awaiting_consent
        self.open(self._state.drawer)

    def catch_up(self) -> None:
        topic = self._state.drawer
        step = self._state.step
        if not (topic and topic.step and step):
            return
        if step.number != topic.step.number or self._generation != self._state.steps.latest.generation:
            self.show(topic.about(step))
        elif step.stamp != topic.step.stamp and not self._filling.is_running:
            self.refill(topic.about(step))

    async def _fill(self, topic: Topic, log_line: int | None) -> None:
        try:
            async for content in topic.contents(self._session):
                self._take(content)
                row = self._pane.row_of_log_line(log_line) if log_line else None
                if row is not None:
                    self._pane.reveal(row)
                    log_line = None
        except IrstepError as error:
            self._take_error(error)
        self._finish()

    async def _refill(self, topic: Topic) -> None:
        try:
            contents = [content async for content in topic.contents(self._session)]
        except IrstepError as error:
            self._take_error(error)
        else:
            self._replace_lines([*topic.first_contents(), *contents])
            self._pane.title = topic.title
        self._finish()
        await asyncio.sleep(_SECONDS_BETWEEN_REFILLS)

    def _replace_lines(self, contents: Iterable[Content]) -> None:
        """The cursor stays on its row, and the view where it was scrolled to."""
        pane = self._pane
        row = pane.row
        top = pane.top
        left = pane.left
        self._clear(pane.title)
        for content in contents:
            self._take(content)
        pane.row = min(row, max(0, pane.row_count - 1))
        pane.top = top
        pane.left = left

    def _take(self, content: Content) -> None:
        match content:
            case Batch():
                self._pane.add(content)
            case Heading():
                self._pane.summary = content
                self._pane.redraw()
            case ReplaceLines():
                self._clear(self._pane.title)
            case BetterLines():
                self._replace_lines([self._pane.summary, *content.batches])
            case CloseFolds():
                self._pane.do_close_folds()
            case NotRun():
                self._clear(self._pane.title)
                self._pane.add(batch_of(list(consent_lines(content))))
                self._awaiting_consent = frozenset(content.reasons)
        self._state.on_change()

    def _clear(self, title: str) -> None:
        self._pane.clear(title)
        self._awaiting_consent = frozenset()

    def _take_error(self, error: IrstepError) -> None:
        self._take(Heading(""))
        self._take(batch_of(list(paragraph(str(error), "error"))))

    def _finish(self) -> None:
        self._pane.is_loading = False
        self._pane.redraw()
        self._state.on_change()
