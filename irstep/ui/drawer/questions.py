"""Puts the questions of `irstep.questions` in the drawer. Nothing here knows any one of them."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from irstep.errors import IrstepError
from irstep.pipeline.side import Side
from irstep.questions.question import InApp, Question
from irstep.questions.table import QUESTIONS, Listed, Shortcut
from irstep.report.timeline import TimelineRow
from irstep.session import jobs
from irstep.session.batches import Heading
from irstep.session.session import Session
from irstep.session.workspace import Request
from irstep.ui.drawer.drawer import Drawer
from irstep.ui.keys.action import Typed
from irstep.ui.keys.dispatcher import Dispatcher
from irstep.ui.place import Place
from irstep.ui.state import State
from irstep.ui.topic import BetterLines, CloseFolds, Content, Topic

_SHORT_SCREEN = 32


@dataclass(frozen=True)
class AnswerTopic(Topic):
    """The answer to a question."""

    question: Question[Any]

    @property
    def title(self) -> str:
        return self.question.title

    @property
    def wraps(self) -> bool:
        return self.question.is_prose

    async def contents(self, session: Session) -> AsyncIterator[Content]:
        """What the log says comes at once. Where the compiler is known, its word then replaces that."""
        async for batch in session.ask(jobs.answers.ask, self.question):
            yield batch
        if self.question.starts_folded:
            yield CloseFolds()
        if session.request.tool and self.question.tool_field():
            yield Heading("rerunning the compiler to prove this")
            proven = session.ask_idly(jobs.answers.ask_with_tool, self.question, self.allowed)
            if batches := [batch async for batch in proven]:
                yield BetterLines(batches)
            yield Heading("")

    def share_of(self, screen_height: int) -> float:
        if self.question.is_prose:
            return 1.0 if screen_height < _SHORT_SCREEN else 0.55
        if self.question.takes(InApp.SELECTED_STEP):
            return super().share_of(screen_height)
        return 0.5

    def about(self, step: TimelineRow) -> Self:
        return replace(self, step=step, question=self.question.with_values({InApp.SELECTED_STEP: step.number}))


@dataclass(eq=False)
class Questions:
    """Gathers a question's arguments from the screen, and opens the drawer on its answer."""

    _state: State
    _request: Request
    _drawer: Drawer
    _place_in_step: Callable[[], Place | None]
    _start_command: Callable[[str], None]

    def __post_init__(self) -> None:
        self._orders: dict[type, object] = {}
        """For each kind of question, the order that the user sorted it in last."""

    def bind_to(self, dispatcher: Dispatcher) -> None:
        for listed in QUESTIONS:
            dispatcher.bind_command(listed.name, partial(self._ask_typed, listed))
            for shortcut in listed.shortcuts:
                dispatcher.bind(shortcut.action, partial(self._ask_by_key, listed, shortcut))

    def do_sort_table(self) -> None:
        """With no table open, it opens the first that can be sorted."""
        topic = self._state.drawer
        if isinstance(topic, AnswerTopic) and topic.question.takes(InApp.SORT_KEY):
            question = topic.question.in_next_order()
            for name, argument, _ in question.arguments():
                if argument.in_app is InApp.SORT_KEY:
                    self._orders[type(question)] = getattr(question, name)
            self._drawer.open(replace(topic, question=question))
        else:
            sortable = next(listed for listed in QUESTIONS if listed.load().takes(InApp.SORT_KEY))
            self._ask_typed(sortable, Typed(""))

    def _ask_by_key(self, listed: Listed, shortcut: Shortcut) -> None:
        kind = listed.load()
        if shortcut.whole_log:
            self._drawer.open(AnswerTopic(kind.from_app(self._known(kind))))
        else:
            self._ask_typed(listed, Typed(""))

    def _ask_typed(self, listed: Listed, typed: Typed) -> None:
        kind = listed.load()
        if kind.takes(InApp.TYPED) and not typed.words:
            self._start_command(f"{listed.name} ")
            return
        known = self._known(kind)
        known[InApp.TYPED] = typed.words
        followed_step = None
        if kind.takes(InApp.SELECTED_STEP):
            followed_step = self._state.required_step()
            known[InApp.SELECTED_STEP] = followed_step.number
        if kind.takes(InApp.CURSOR_LINE):
            known |= self._cursor()
            followed_step = None  # The same line of another step is another op.
        self._drawer.open(AnswerTopic(kind.from_app(known), step=followed_step))

    def _known(self, kind: type) -> dict[InApp, object]:
        known: dict[InApp, object] = {InApp.TOOL: self._request.tool, InApp.ACTION_LOG: self._request.actions}
        if kind in self._orders:
            known[InApp.SORT_KEY] = self._orders[kind]
        return known

    def _cursor(self) -> dict[InApp, object]:
        place = self._place_in_step()
        if not place:
            raise IrstepError("put the cursor on an op in a step's own diff first")
        return {InApp.CURSOR_LINE: place.line + 1, InApp.CURSOR_IS_BEFORE: place.side is Side.BEFORE}
