"""Fills the drawer: a step's rewrites, its raw lines, and the answers to the user's questions."""

import asyncio
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from irstep.analysis.sides import Sides
from irstep.errors import IrstepError
from irstep.questions.table import QUESTIONS
from irstep.report.listing import Rewrite, paragraph
from irstep.report.timeline import Row
from irstep.session import jobs
from irstep.session.batches import Batch, Heading, Replayed, Verdicts, batch_of
from irstep.ui.frame.status import help_lines

if TYPE_CHECKING:
    from irstep.ui.app import IrstepApp

Result = Batch | Heading | Replayed | Verdicts
_ABOUT_THE_STEP = ("rewrites", "raw", "table")
_ORDERS = ("applied", "tried", "pattern", "root")
_NEIGHBOURS = 40


class Questions:
    def __init__(self, app: "IrstepApp") -> None:
        self.app = app
        self.kind = ""
        """What the drawer shows; empty while it is closed."""
        self._about: Row | None = None
        self._declined = False
        self._order = _ORDERS[0]
        self._replayed: dict[int, Sides] = {}
        self._rewrite: Rewrite | None = None

    def close(self) -> None:
        self.kind, self._rewrite = "", None
        self.app.tasks.cancel("drawer")
        self.app.drawer.clear("")
        self.app.viewer.leave_rewrite()
        self.app.panes.arrange()

    def step_changed(self) -> None:
        """Also when the step has grown: then the listing is replaced once it has been read to the end."""
        row, about = self.app.timeline.current, self._about
        if self.kind not in _ABOUT_THE_STEP or not row or not about or row == about:
            return
        if row.number != about.number:
            self.open(self.kind, focus=False)
        elif row.stamp != about.stamp and not self.app.tasks.is_running("drawer"):
            self.open(self.kind, focus=False, again=True)

    def options_changed(self) -> None:
        if self.kind == "raw":
            self.open("raw", focus=False, again=True)
        self._rewrite = None
        self.row_changed()

    def open(self, kind: str, focus: bool = True, log_line: int | None = None, again: bool = False) -> None:
        """One of the listings that are about the selected step."""
        app, row = self.app, self.app.timeline.current
        ask, constants, self._about = app.session.ask, app.viewer.options.constants, row
        if kind == "raw":
            results = ask(jobs.answers.raw, row.number if row else None, log_line, constants)
            self._show(kind, f"Log of step {row.number}" if row else "Log", results, focus, log_line, again)
        elif not row:
            raise IrstepError("there is no step yet")
        elif kind == "table":
            title = f"Patterns of step {row.number}, by {self._order}"
            self._show(kind, title, self._ask("patterns", step=row.number, sort=self._order), focus, None, again)
        else:
            self._show(
                kind, "Patterns", ask(jobs.rewrites.drilldown, row.number, self._declined), focus, log_line, again
            )

    def row_changed(self) -> None:
        """Selecting a rewrite, or one of its events, shows its diff."""
        app, drawer = self.app, self.app.drawer
        if self.kind != "rewrites" or not self._about or not drawer.current:
            return
        shown, self._rewrite = self._rewrite, (rewrite := drawer.current.rewrite or drawer.current.part_of)
        if not rewrite:
            app.viewer.leave_rewrite()
        elif rewrite != shown:
            replayed = None if rewrite.attempt is None else self._replayed[rewrite.attempt]
            job = (self._about.number, rewrite, self._earlier_dumps(rewrite), replayed, app.viewer.options)
            app.viewer.show_rewrite(app.session.ask(jobs.rewrites.rewrite, *job))

    def next_rewrite(self, direction: int, count: int) -> None:
        drawer, row = self.app.drawer, self.app.drawer.row
        for _ in range(count):
            found = drawer.rewrites.find(1, row + 1) if direction > 0 else drawer.rewrites.rfind(1, 0, row)
            if found < 0:
                self.app.say("no more rewrites in this step; Esc goes back to the passes")
                break
            row = found
        if drawer.current:
            drawer.reveal(row)

    def find(self, pattern: str) -> None:
        self._show("find", f"Steps that change the count of {pattern}", self._ask("find", pattern=pattern))

    def show_stdout(self) -> None:
        self._show(
            "stdout", "Standard output", self.app.session.ask(jobs.answers.stdout, self.app.viewer.options.constants)
        )

    def do_why(self, _: int) -> None:
        self._show("why", "Why", self._ask("why"))

    def do_history(self, _: int) -> None:
        app, row, here = self.app, self.app.timeline.current, self.app.ir.line_at(self.app.ir.row)
        if not (row and here and app.viewer.shows_own_ir()):
            raise IrstepError("put the cursor on an op in a step's own diff first")
        self._show("history", "History", self._ask("history", step=row.number, line=here[1] + 1, before=not here[0]))

    def do_overview(self, _: int) -> None:
        self._show("overview", "Ops by dialect", self._ask("overview"))

    def do_raw(self, _: int) -> None:
        self.close() if self.kind == "raw" else self.open("raw")

    def do_pattern_table(self, _: int) -> None:
        self.open("table")

    def do_log_pattern_table(self, _: int) -> None:
        title = f"Patterns of the log, by {self._order}"
        self._show("log table", title, self._ask("patterns", sort=self._order))

    def do_sort_table(self, _: int) -> None:
        if self.kind.endswith("table"):
            self._order = _ORDERS[(_ORDERS.index(self._order) + 1) % len(_ORDERS)]
        self.do_log_pattern_table(0) if self.kind == "log table" else self.open("table")

    def do_toggle_declined(self, _: int) -> None:
        self._declined = not self._declined
        current = self.app.drawer.current if self.kind == "rewrites" else None
        self.open("rewrites", log_line=current.target.log_line if current and current.target else None)

    def do_compare(self, _: int) -> None:
        app = self.app
        if not app.viewer.comparing and not app.steps.state.can_compare:
            raise IrstepError("there is no other run; use `irstep compare`, or rerun under `irstep run`")
        app.viewer.comparing = not app.viewer.comparing
        if app.viewer.comparing:
            self._show("compare", "Compared", app.session.ask(jobs.answers.compare), focus=False)
        else:
            app.steps.differing = None
            app.timeline.redraw()
            self.close()
        app.viewer.sync()

    def do_help(self, _: int) -> None:
        async def lines() -> AsyncIterator[Result]:
            yield batch_of(help_lines(self.app.settings.actions))

        self._show("help", "Keys", lines())

    def _ask(self, name: str, **arguments: object) -> AsyncIterator[Result]:
        listed = next(each for each in QUESTIONS if each.name == name)
        return self.app.session.ask(jobs.answers.ask, listed.load()(**arguments))

    def _earlier_dumps(self, rewrite: Rewrite) -> list[int]:
        """A conversion dumps a pattern after those nested in it, so the rows below count too."""
        drawer, above, below = self.app.drawer, self.app.drawer.row, self.app.drawer.row
        near = []
        for _ in range(_NEIGHBOURS):
            above, below = (
                drawer.rewrites.rfind(1, 0, max(0, above)),
                drawer.rewrites.find(1, below + 1) if below >= 0 else -1,
            )
            near += [above, below]
        lines = {found.dump_line for row in near if row >= 0 and (found := drawer.line(row).rewrite)}
        return sorted(line for line in lines if 0 < line < rewrite.dump_line)

    def _show(
        self,
        kind: str,
        title: str,
        results: AsyncIterator[Result],
        focus: bool = True,
        log_line: int | None = None,
        again: bool = False,
    ) -> None:
        app = self.app
        if not again:
            self.kind, self._rewrite = kind, None
            app.viewer.leave_rewrite()
            app.drawer.clear(title)
            app.drawer.wraps = kind == "why"
            app.panes.arrange()
        if focus:
            app.panes.activate(app.drawer)
        app.tasks.start("drawer", self._fill(title, results, log_line, again))

    async def _fill(self, title: str, results: AsyncIterator[Result], log_line: int | None, again: bool) -> None:
        drawer = self.app.drawer
        try:
            if again:
                fresh, place = [result async for result in results], (drawer.row, drawer.top)
                drawer.clear(title)
                for result in fresh:
                    self._take(result)
                drawer.row, drawer.top = min(place[0], max(0, len(drawer.rewrites) - 1)), place[1]
                await asyncio.sleep(0.5)
            else:
                async for result in results:
                    self._take(result)
                    if log_line and isinstance(result, Batch) and (row := drawer.row_of_log_line(log_line)) is not None:
                        log_line = None
                        drawer.reveal(row)
        except IrstepError as error:
            drawer.subtitle = ""
            drawer.add(batch_of(list(paragraph(str(error), "error"))))
        drawer.is_loading = False
        drawer.redraw()
        self.app.call_later(self.step_changed)

    def _take(self, result: Result) -> None:
        app, drawer = self.app, self.app.drawer
        if isinstance(result, Verdicts):
            app.steps.differing = result.differing
            app.timeline.redraw()
            if result.first:
                app.timeline.select(result.first)
        elif isinstance(result, Heading):
            drawer.subtitle, drawer.alarm = result
            drawer.redraw()
        else:
            if isinstance(result, Replayed):
                self._replayed = result.sides
                drawer.clear(drawer.title)
            is_first = not drawer.current
            drawer.add(batch_of(result.lines) if isinstance(result, Replayed) else result)
            if is_first and drawer.is_active:
                self.row_changed()
