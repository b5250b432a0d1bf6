"""Which step is selected: as the user moves, and as the log grows or is read anew."""

from collections.abc import Callable
from itertools import islice, pairwise

from irstep.errors import IrstepError
from irstep.report.timeline import Row, time_in_words
from irstep.session.workspace import Update
from irstep.ui.keys.action import Typed
from irstep.ui.place import Direction
from irstep.ui.state import State
from irstep.ui.timeline.filter import Filter
from irstep.ui.timeline.pane import TimelinePane


class Selection:
    """The timeline's controller, and the only writer of `state.step`."""

    def __init__(self, state: State, pane: TimelinePane, start_command: Callable[[str], None]) -> None:
        self._state = state
        self._pane = pane
        self._start_command = start_command
        self._chosen = 1
        """The step that the user chose, which a log that is being read anew may not have yet."""
        self._drawn_for: object = None

    def take(self, update: Update) -> None:
        state = self._state
        steps = state.steps
        self.catch_up()
        has_changed = update.rows or update.generation != steps.latest.generation or update.total < len(steps.rows)
        steps.apply(update)
        if state.is_following:
            self._chosen = update.total
        elif state.is_untouched and not state.compared_run:
            self._chosen = steps.first_of_interest()
        if has_changed:
            self._pane.rebuild(self._chosen)
        state.step = self._pane.current

    def catch_up(self) -> None:
        state = self._state
        row = self._pane.current
        if row and row != state.step:
            if row.number < self._chosen:
                state.is_following = False
            self._chosen = row.number
        state.step = row
        in_the_rows = (state.mark, state.compared_run, len(state.steps.counts), state.steps.figures)
        if in_the_rows != self._drawn_for:
            self._drawn_for = in_the_rows
            self._pane.redraw()

    def select(self, number: int) -> None:
        self._pane.go_to_number(number)
        self.catch_up()

    def select_next(self, is_wanted: Callable[[Row], object], what: str, direction: Direction, count: int) -> None:
        """Of the steps that the filter lets through. `what` names them in the error if there is none."""
        rows = self._state.steps.rows
        is_forward = direction is Direction.FORWARD
        candidates = rows[self._chosen :] if is_forward else rows[: max(0, self._chosen - 1)][::-1]
        wanted = (row for row in candidates if is_wanted(row) and self._pane.filter.has_words_of(row))
        found = list(islice(wanted, count))
        if not found:
            raise IrstepError(f"no {'later' if is_forward else 'earlier'} step has {what}")
        self.select(found[-1].number)

    def do_next_step(self, count: int = 1) -> None:
        if row := self._pane.neighbour(Direction.FORWARD, count):
            self.select(row.number)

    def do_previous_step(self, count: int = 1) -> None:
        if row := self._pane.neighbour(Direction.BACKWARD, count):
            self.select(row.number)

    def can_bottom(self) -> bool:
        return self._pane.is_active

    def do_bottom(self, count: int | None = None) -> None:
        if count:
            self.select(count)
        else:
            self._pane.go_to_last()
            self.catch_up()
            self._state.is_following = True

    def do_toggle_unchanged(self) -> None:
        self._pane.toggle_unchanged()

    def do_mark(self) -> None:
        number = self._state.required_step().number
        if self._state.mark == number:
            self._state.mark = None
        else:
            self._state.mark = number
            self._state.say(f"other steps are diffed against step {number}; mark it again to stop")

    def do_slowest(self) -> None:
        """A pass that runs others is chosen only if no other has a time, since its time includes theirs."""
        steps = self._state.steps
        parents = {row.number for row, following in pairwise(steps.rows) if following.depth > row.depth}
        seconds = {number: each.seconds for number, each in steps.figures.items() if each.seconds is not None}
        if not seconds:
            raise IrstepError("the log has no timing report; add --mlir-timing")
        slowest = max(seconds, key=lambda number: (number not in parents, seconds[number]))
        self.select(slowest)
        self._state.say(f"{steps.rows[slowest - 1].name} took {time_in_words(steps.figures[slowest])}")

    def do_filter(self) -> None:
        self._start_command(" ".join(["filter", *self._pane.filter.words]) + " ")

    def command_filter(self, typed: Typed) -> None:
        self._pane.filter = Filter(tuple(typed.words.split()))
        self._pane.rebuild(self._chosen)
