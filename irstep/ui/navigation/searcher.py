"""Search within a pane. The pattern runs in a job, where one that never ends can be killed."""

import re
from typing import TYPE_CHECKING

from irstep.errors import IrstepError
from irstep.session.jobs import documents
from irstep.ui.widgets.pane import Pane

if TYPE_CHECKING:
    from irstep.ui.app import IrstepApp


class Searcher:
    def __init__(self, app: "IrstepApp") -> None:
        self.app = app
        self._pattern = ""
        self._backward = False

    def search(self, pattern: str, backward: bool) -> None:
        self._pattern, self._backward = pattern or self._pattern, backward
        self.clear()
        self.do_next_match(0)

    def clear(self) -> None:
        for pane in (self.app.timeline, self.app.ir, self.app.drawer):
            pane.take_matches([])

    def do_search(self, _: int) -> None:
        self.app.prompt.open("/")

    def do_search_back(self, _: int) -> None:
        self.app.prompt.open("?")

    def do_search_word(self, _: int) -> None:
        app, row = self.app, self.app.timeline.current
        word = row.name if row and app.panes.active is app.timeline else app.ir.word()
        if word:
            self.search(rf"(?<![\w$.-]){re.escape(word)}(?![\w$.-])", backward=False)

    def do_next_match(self, count: int, reverse: bool = False) -> None:
        pane = self.app.panes.active
        if not self._pattern:
            raise IrstepError("nothing has been searched for; / starts a search")
        if pane.match_rows is None:
            self.app.tasks.start("search", self._search_then_go(pane, reverse, count))
        elif not pane.go_to_match(self._backward != reverse, count or 1):
            raise IrstepError(f"not found in this pane: {self._pattern} (:find searches all passes)")
        else:
            self.app.say(f"/{self._pattern}  {pane.match_rows.index(pane.row) + 1} of {len(pane.match_rows):,}")

    def do_previous_match(self, count: int) -> None:
        self.do_next_match(count, reverse=True)

    async def _search_then_go(self, pane: Pane, reverse: bool, count: int) -> None:
        self.app.say("searching\u2026 Esc cancels")
        texts = pane.searched_texts()
        async for found in self.app.session.ask(documents.matches, texts, self._pattern):
            if pane.searched_texts()[: len(texts)] == texts:
                pane.take_matches(found)
        self.app.say("")
        if pane.match_rows is not None and pane is self.app.panes.active:
            self.do_next_match(count, reverse)
