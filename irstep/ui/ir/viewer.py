"""Keeps the IR pane on the selected step: fetches its document, prefetches the neighbours and fills in the counts."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from irstep.diff.layout import View
from irstep.errors import IrstepError
from irstep.report.document import Document, Options
from irstep.report.timeline import Row
from irstep.session.jobs import documents
from irstep.session.jobs.documents import Subject

if TYPE_CHECKING:
    from irstep.ui.app import IrstepApp

_CACHE_BYTES = 96 << 20
_MOST_CACHED = 48
_SECONDS_FOR_A_FRAME = 0.04
_NARROWEST_SPLIT = 100
_VIEWS: tuple[View, ...] = ("split", "unified", "before", "after")


class Viewer:
    def __init__(self, app: "IrstepApp") -> None:
        self.app = app
        self.options = Options()
        self.comparing = False
        self.shows_rewrite = False
        self.place_wanted: tuple[int, int, int | None] | None = None
        """Where to put the cursor once the document is here."""
        self._chosen_view: View | None = None
        self._cache: dict[Hashable, Document] = {}
        self._key: tuple[Hashable, int] | None = None
        self._subject: Subject | None = None

    def sync(self) -> None:
        """Shows the selected step, unless it is on screen as it now stands."""
        app, row = self.app, self.app.timeline.current
        if self.shows_rewrite:
            return
        if not row:
            state = app.steps.state
            waiting = (
                "\n\nWaiting for more; Space l shows the log's lines." if state.scanned else "\n\nWaiting for more."
            )
            is_over = not state.is_open and not app.session.request.source.path
            words = state.why_empty + ("" if is_over else waiting) if state.why_empty else ""
            self._key = self._subject = None
            app.tasks.cancel("document")
            self._say(words)
            return
        key, subject = self._key_of(row), self._subject_of(row)
        keep_place = subject == self._subject
        # A step that is still growing would otherwise never finish loading.
        if key == self._key or (self._key and key[0] == self._key[0] and app.tasks.is_running("document")):
            self._go_to_wanted_place()
        elif key in self._cache:
            app.tasks.cancel("document")
            self._key, self._subject = key, subject
            self._cache[key] = document = self._cache.pop(key)
            self._show(document, keep_place)
        else:
            self._key, self._subject = key, subject
            app.tasks.cancel("idle")
            app.tasks.start("document", self._load(key, subject, row, keep_place))
        if not app.tasks.is_running("document") and not app.tasks.is_running("idle"):
            app.tasks.start("idle", self._work_ahead())

    def show_rewrite(self, results: AsyncIterator[Document]) -> None:
        async def load() -> None:
            async for document in results:
                self.app.ir.message = []
                self.app.ir.show(document, keep_place=False)

        self.shows_rewrite, self._key, self._subject = True, None, None
        self.app.tasks.cancel("makers")
        self.app.ir.makers = None if self.app.ir.makers is None else {}
        self.app.tasks.start("document", load())

    def leave_rewrite(self) -> None:
        if self.shows_rewrite:
            self.shows_rewrite = False
            self.sync()

    def fit_view(self, width: int) -> None:
        view = self._chosen_view or ("split" if width >= _NARROWEST_SPLIT else "unified")
        if view != self.app.ir.view:
            self.app.ir.view, self.options = view, self.options._replace(view=view)
            self.app.ir.show(self.app.ir.document, keep_place=True)

    def do_cycle_view(self, _: int) -> None:
        self._chosen_view = _VIEWS[(_VIEWS.index(self.app.ir.view) + 1) % len(_VIEWS)]
        self.fit_view(0)
        self.app.say(f"{self._chosen_view} view")

    def do_toggle_wrap(self, _: int) -> None:
        pane = self.app.drawer if self.app.drawer.is_active else self.app.ir
        pane.wraps = not pane.wraps
        pane.redraw()

    def do_toggle_exact(self, _: int) -> None:
        self._change(self.options._replace(exact=not self.options.exact))

    def do_toggle_constants(self, _: int) -> None:
        self._change(self.options._replace(constants=not self.options.constants))
        self.app.say(f"huge constants {'shown' if self.options.constants else 'shortened'}")

    def do_toggle_locations(self, _: int) -> None:
        self.app.ir.locations = not self.app.ir.locations
        self.app.ir.forget_drawing()
        self.app.say(f"locations {'shown' if self.app.ir.locations else 'hidden'}")

    def do_toggle_makers(self, _: int) -> None:
        self.app.ir.makers = {} if self.app.ir.makers is None else None
        self.app.ir.redraw()
        self._load_makers()

    def do_mark(self, _: int) -> None:
        timeline = self.app.timeline
        number = timeline.current.number if timeline.current else None
        timeline.marked = None if timeline.marked == number else number
        self.app.say(f"other steps are diffed against step {number}; mark it again to stop" if timeline.marked else "")
        timeline.redraw()
        self.sync()

    def shows_own_ir(self) -> bool:
        """Whether the pane's line numbers are those of the step's own two sides."""
        return bool(self._subject and not self._subject.base and not self._subject.against_other)

    def _change(self, options: Options) -> None:
        self.options = options
        self.sync()
        self.app.questions.options_changed()

    def _subject_of(self, row: Row) -> Subject:
        marked = self.app.timeline.marked
        return Subject(row.number, marked if marked != row.number else None, self.comparing)

    def _key_of(self, row: Row) -> tuple[Hashable, int]:
        return (self.app.steps.state.generation, self._subject_of(row), self.options[1:]), row.stamp

    async def _load(self, key: Hashable, subject: Subject, row: Row, keep_place: bool) -> None:
        app = self.app
        # The last step's IR under this step's name would mislead, but blanking at once would flicker.
        blank = asyncio.get_running_loop().call_later(0.15, self._say, "Reading\u2026")
        if keep_place:
            blank.cancel()
        try:
            async for document in app.session.ask(documents.step, subject, self.options):
                blank.cancel()
                self._show(document, keep_place)
                keep_place = True
            self._remember(key, row, subject, document)
        except IrstepError as error:
            self._say(str(error))
        finally:
            blank.cancel()
        app.call_later(self.sync)

    def _show(self, document: Document, keep_place: bool) -> None:
        ir = self.app.ir
        ir.message = [("", "dim"), ("No IR belongs to this step. Enter shows its patterns, Space l its lines.", "dim")]
        ir.show(document, keep_place)
        if not document.pending:
            self._go_to_wanted_place()
            self._load_makers()

    def _say(self, words: str) -> None:
        self.app.ir.message = [(words, "text")]
        self.app.ir.show(None, keep_place=False)

    def _go_to_wanted_place(self) -> None:
        ir = self.app.ir
        if self.place_wanted and ir.document and not ir.document.pending:
            ir.go_to_line(*self.place_wanted)
            self.place_wanted = None

    def _remember(self, key: Hashable, row: Row, subject: Subject, document: Document) -> None:
        self._cache[key] = document
        while len(self._cache) > 3 and (
            len(self._cache) > _MOST_CACHED or sum(each.size for each in self._cache.values()) > _CACHE_BYTES
        ):
            del self._cache[next(iter(self._cache))]
        if (
            subject == Subject(row.number)
            and not document.exact
            and row.status != "unchanged"
            and self._is_current(row)
        ):
            self.app.steps.counts[row.number] = document.diff.counts if document.diff else None
            self.app.timeline.redraw()

    def _is_current(self, row: Row) -> bool:
        return self.app.steps.rows[row.number - 1 : row.number] == [row]

    async def _work_ahead(self) -> None:
        """Until the neighbours and the counts of the rows in sight are all there. The frame that is due goes first."""
        app = self.app
        tried: set[Hashable] = set()
        await asyncio.sleep(_SECONDS_FOR_A_FRAME)
        import_module("rapidfuzz.distance")  # Marking tokens needs it, and no key should wait for that.
        while True:
            neighbours = filter(None, (app.timeline.neighbour(1), app.timeline.neighbour(-1)))
            row = next((row for row in neighbours if self._key_of(row) not in {*self._cache, *tried}), None)
            if row:
                tried.add(key := self._key_of(row))
                subject = self._subject_of(row)
                with suppress(IrstepError):  # It is reported if the user goes there.
                    results = [each async for each in app.session.ask_idly(documents.step, subject, self.options)]
                    self._remember(key, row, subject, results[-1])
                continue
            visible = app.timeline.visible_steps()
            rows = {
                r.number: r for r in visible if r.status in ("changed", "failed") and r.number not in app.steps.counts
            }
            if not rows:
                return
            async for number, counts in app.session.ask_idly(documents.counts, list(rows)[:4]):
                if self._is_current(rows[number]):
                    app.steps.counts[number] = counts
                    app.timeline.redraw()
                else:
                    await asyncio.sleep(0.2)

    def _load_makers(self) -> None:
        app, ir, row = self.app, self.app.ir, self.app.timeline.current
        app.tasks.cancel("makers")
        if ir.makers is None:
            return
        ir.makers = makers = {}

        async def load(number: int) -> None:
            here = ir.line_at(ir.row)
            async for found in app.session.ask(documents.makers, number, here[1] if here else 0):
                rows = app.steps.rows  # A rerun may have emptied them since the job began.
                makers.update(
                    {line: f"{step} {rows[step - 1].name}" for line, step in found.items() if step <= len(rows)}
                )
                ir.redraw()

        if row and self.shows_own_ir():
            app.tasks.start("makers", load(row.number))
