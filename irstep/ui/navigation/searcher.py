"""Search within a pane. The pattern runs in a job, where one that never ends can be killed."""

import re
from functools import partial

from irstep.errors import IrstepError
from irstep.session.jobs import search
from irstep.session.session import Session
from irstep.syntax.tokens import NAME_CHARACTER
from irstep.ui.background import Background
from irstep.ui.ir.pane import IrPane
from irstep.ui.keys.action import Typed
from irstep.ui.keys.prompt import Prompt
from irstep.ui.place import Direction
from irstep.ui.state import PaneName, State
from irstep.ui.widgets.pane import Matches, Pane, Panes


class Searcher:
    """Remembers the last pattern, and runs it on a pane when a match is first wanted there."""

    def __init__(
        self, state: State, session: Session, background: Background, panes: Panes, ir: IrPane, prompt: Prompt
    ) -> None:
        self._state = state
        self._session = session
        self._panes = panes
        self._ir = ir
        self._prompt = prompt
        self._searching = background.interruptible_lane("search")
        self._pattern = ""
        self._direction = Direction.FORWARD

    def search(self, direction: Direction, pattern: str) -> None:
        """An empty pattern repeats the last one."""
        self._pattern = pattern or self._pattern
        self._direction = direction
        self.clear_highlight()
        self.do_next_match()

    def clear_highlight(self) -> None:
        for pane in self._panes:
            pane.take_matches([])

    def command_nohlsearch(self, _: Typed) -> None:
        self.clear_highlight()

    def do_search(self) -> None:
        self._prompt.open("/", partial(self.search, Direction.FORWARD))

    def do_search_back(self) -> None:
        self._prompt.open("?", partial(self.search, Direction.BACKWARD))

    def do_search_word(self) -> None:
        if word := self._word_at_cursor():
            boundary = NAME_CHARACTER.decode()
            self.search(Direction.FORWARD, f"(?<!{boundary}){re.escape(word)}(?!{boundary})")

    def do_next_match(self, count: int = 1) -> None:
        self._go_to_match(self._direction, count)

    def do_previous_match(self, count: int = 1) -> None:
        self._go_to_match(self._direction.opposite, count)

    def _word_at_cursor(self) -> str:
        if self._state.step and self._state.focus is PaneName.TIMELINE:
            return self._state.step.name
        word = self._ir.word_at_or_after_cursor()
        return word[0] if word else ""

    def _go_to_match(self, direction: Direction, count: int) -> None:
        pane = self._panes.active
        if not self._pattern:
            raise IrstepError("nothing has been searched for; / starts a search")
        if pane.match_rows is None:
            self._searching.start(self._search_then_go, pane, direction, count)
        elif not pane.match_rows:
            raise IrstepError(f"not found in this pane: {self._pattern} (:find searches all passes)")
        else:
            pane.go_to_match(direction, count)
            self._state.say(f"/{self._pattern}  {pane.match_number} of {len(pane.match_rows):,}")

    async def _search_then_go(self, pane: Pane, direction: Direction, count: int) -> None:
        self._state.say("searching\u2026 Esc cancels")
        pane.take_matches(await self._matches_in(pane))
        self._state.say("")
        if pane.match_rows is not None and pane.is_active:
            self._go_to_match(direction, count)

    async def _matches_in(self, pane: Pane) -> list[Matches]:
        """A live log or a late answer may change the lines during the search. Then it starts again."""
        while True:
            texts = pane.searched_texts()
            [found] = [each async for each in self._session.ask(search.matches, texts, self._pattern)]
            if pane.searched_texts()[: len(texts)] == texts:
                return found
