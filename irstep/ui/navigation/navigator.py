"""Moves that cross panes: from step to step, down into a drilldown and back, to a target and back."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from irstep.errors import IrstepError
from irstep.report.listing import Target
from irstep.report.timeline import Row, time_in_words
from irstep.session import jobs
from irstep.session.workspace import Update

if TYPE_CHECKING:
    from irstep.ui.app import IrstepApp

_MOST_JUMPS = 100


class Navigator:
    def __init__(self, app: "IrstepApp") -> None:
        self.app = app
        self.following = False
        self.is_untouched = True
        """No key has been pressed, so the cursor may still go to a better step."""
        self._selected = 1
        """The step that the user chose, which a log that is being read anew may not have yet."""
        self._is_updating = False
        self._jumps: list[tuple[int, tuple[int, int, int] | None]] = []

    def take(self, update: Update) -> None:
        app = self.app
        is_new = update.generation != app.steps.state.generation
        has_shrunk = update.total < len(app.steps.rows)
        app.steps.apply(update)
        if self.following:
            self._selected = update.total
        elif self.is_untouched and not app.viewer.comparing:
            self._selected = app.steps.first_of_interest()
        self._is_updating = True
        if update.rows or is_new or has_shrunk:
            app.timeline.rebuild(self._selected)
        if is_new and app.viewer.comparing:
            app.questions.do_compare(0)
        self.step_changed()
        self._is_updating = False

    def step_changed(self) -> None:
        app, row = self.app, self.app.timeline.current
        if row and not self._is_updating:
            self.following = self.following and row.number >= self._selected
            if row.number != self._selected:
                app.viewer.shows_rewrite = False
            self._selected = row.number
        app.questions.step_changed()
        app.viewer.sync()

    def do_bottom(self, count: int) -> None:
        pane = self.app.panes.active
        if pane is self.app.timeline and not count:
            self.app.timeline.go_to_last()
            self.following = True
        else:
            pane.do_bottom(count)

    def do_next_step(self, count: int, direction: int = 1) -> None:
        app = self.app
        if app.questions.kind == "rewrites" and 1 in app.drawer.rewrites:
            app.questions.next_rewrite(direction, count or 1)
        elif row := app.timeline.neighbour(direction, count or 1):
            app.timeline.select(row.number)

    def do_previous_step(self, count: int) -> None:
        self.do_next_step(count, -1)

    def do_next_change(self, count: int, direction: int = 1) -> None:
        app = self.app
        if app.panes.active is app.timeline:
            differing = app.steps.differing
            changed = ("changed", "failed")
            self._to_step(
                direction, count, lambda r: r.number in differing if differing else r.status in changed, "change"
            )
        else:
            app.ir.go_to_change(direction, count or 1)
            app.ir.show_first_mark()

    def do_previous_change(self, count: int) -> None:
        self.do_next_change(count, -1)

    def do_next_diagnostic(self, count: int, direction: int = 1) -> None:
        app, ir, row = self.app, self.app.ir, self.app.timeline.current
        remarked = ir.document.rows_with_diagnostics(ir.view) if ir.document and ir.is_active else []
        if ahead := [each for each in remarked[::direction] if (each - ir.row) * direction > 0]:
            ir.reveal(ahead[0])
        elif app.panes.active is app.drawer and app.questions.kind == "raw" and row:
            app.tasks.start("jump", self._to_diagnostic_line(row.number, direction))
        else:
            self._to_diagnostic_step(direction, count)

    def do_previous_diagnostic(self, count: int) -> None:
        self.do_next_diagnostic(count, -1)

    def do_toggle_unchanged(self, _: int) -> None:
        self.app.timeline.fold_unchanged()

    def do_slowest(self, _: int) -> None:
        steps = self.app.steps
        parents = {
            row.number for row, below in zip(steps.rows, steps.rows[1:], strict=False) if below.depth > row.depth
        }
        timed = {number: found.seconds for number, found in steps.figures.items() if found.seconds is not None}
        if not timed:
            raise IrstepError("the log has no timing report; add --mlir-timing")
        number = max(timed, key=lambda each: (each not in parents, timed[each]))
        self.app.timeline.select(number)
        self.app.say(f"{steps.rows[number - 1].name} took {time_in_words(steps.figures[number])}")

    def do_enter(self, _: int) -> None:
        app, pane = self.app, self.app.panes.active
        line = app.drawer.current if pane is app.drawer else None
        if pane.is_on_fold() and not (line and line.rewrite):
            pane.do_open_fold(0)
        elif pane is not app.drawer:
            app.panes.activate(app.drawer) if app.questions.kind == "rewrites" else app.questions.open("rewrites")
        elif line and line.rewrite:
            app.panes.activate(app.ir)
        elif line and line.target and not (app.questions.kind in ("raw", "stdout") and len(line.parts) > 1):
            self.go_to(line.target)

    def do_escape(self, _: int) -> None:
        app, pane = self.app, self.app.panes.active
        if pane.selection_start is not None:
            pane.do_select(0)
        elif app.tasks.cancel("search", "jump", "save"):
            app.say("cancelled")
        elif pane is app.ir:
            app.panes.activate(app.drawer if app.questions.kind else app.timeline)
        elif app.questions.kind:
            app.questions.close()
        else:
            app.searcher.clear()

    def do_definition(self, _: int) -> None:
        self._jump_in_ir(lambda: self.app.ir.go_to_reference(to_definition=True, count=1))

    def do_next_use(self, count: int) -> None:
        self._jump_in_ir(lambda: self.app.ir.go_to_reference(to_definition=False, count=count or 1))

    def do_other_end(self, _: int) -> None:
        self._jump_in_ir(self.app.ir.go_to_other_end)

    def do_jump_back(self, _: int) -> None:
        if not self._jumps:
            raise IrstepError("no jump to return from")
        number, self.app.viewer.place_wanted = self._jumps.pop()
        self.app.timeline.select(number)
        if self.app.viewer.shows_rewrite and (place := self.app.viewer.place_wanted):
            self.app.viewer.place_wanted = None
            self.app.ir.go_to_line(*place)

    def go_to(self, target: Target) -> None:
        app = self.app
        if target.inserted:
            app.tasks.start("jump", self._to_fate(target))
            return
        self._remember_place()
        if target.line:
            app.viewer.place_wanted = (int(not target.before), target.line - 1, None)
            app.panes.activate(app.ir)
        if target.step:
            app.timeline.select(target.step)
        if target.log_line and not target.line:
            app.questions.open("raw", log_line=target.log_line)

    def _jump_in_ir(self, jump: Callable[[], object]) -> None:
        self._remember_place()
        self.app.panes.activate(self.app.ir)
        jump()

    def _remember_place(self) -> None:
        self._jumps = [*self._jumps[-_MOST_JUMPS:], (self._selected, self.app.ir.place())]

    def _to_step(self, direction: int, count: int, is_wanted: Callable[[Row], object], what: str) -> None:
        rows = self.app.steps.rows
        ahead = rows[self._selected :] if direction > 0 else rows[: self._selected - 1][::-1]
        if not (
            found := [row for row in ahead if is_wanted(row) and self.app.timeline.passes_filter(row)][: count or 1]
        ):
            raise IrstepError(f"no {'later' if direction > 0 else 'earlier'} {what}")
        self.app.timeline.select(found[-1].number)

    def _to_diagnostic_step(self, direction: int, count: int) -> None:
        self._to_step(direction, count, lambda row: row.severity or row.status == "failed", "diagnostic")

    async def _to_diagnostic_line(self, number: int, direction: int) -> None:
        app, current = self.app, self.app.drawer.current
        here = (current.target.log_line if current and current.target else 0) or 0
        async for lines in app.session.ask(jobs.answers.diagnostic_lines, number):
            if not (ahead := [line for line in lines[::direction] if (line - here) * direction > 0]):
                self._to_diagnostic_step(direction, 1)
            elif (row := app.drawer.row_of_log_line(ahead[0])) is not None:
                app.drawer.reveal(row)
            else:
                app.questions.open("raw", log_line=ahead[0])

    async def _to_fate(self, target: Target) -> None:
        assert target.inserted
        async for fate in self.app.session.ask(jobs.rewrites.fate, target.step, target.inserted):
            self.app.timeline.select(fate.step)
            self.app.questions.open("rewrites", log_line=fate.log_line)
