"""Shows a diff as its groups: a row for each in the drawer, and one change of the chosen group in the IR pane."""

from irstep.errors import IrstepError
from irstep.report.document import Document
from irstep.report.timeline import Row
from irstep.ui.drawer.drawer import Drawer
from irstep.ui.drawer.group_list import GroupList
from irstep.ui.drawer.pane import ListingPane
from irstep.ui.drawer.tour import Tour
from irstep.ui.ir.pane import IrPane
from irstep.ui.state import PaneName, State
from irstep.ui.topic import Topic

_LONGEST_SHOWN_WHOLE = 150
"""Rows of a diff, with what did not change folded: a few screens."""


class Groups:
    """A long diff opens this way by itself. The groups come with the IR pane's document, so no job is waited for."""

    def __init__(self, state: State, drawer: Drawer, listing: ListingPane, ir: IrPane) -> None:
        self._state = state
        self._drawer = drawer
        self._listing = listing
        self._ir = ir
        self._document: Document | None = None
        """The last one that the IR pane was seen to hold."""
        self._is_toured = False
        """Whether the tour is of that document, and not of one that it has pushed aside."""
        self._tour: Tour | None = None
        self._last_topic: Topic | None = None

    @property
    def is_open(self) -> bool:
        return isinstance(self._state.drawer, GroupList)

    def open(self) -> None:
        """As the drilldown: it takes the focus, may rerun the step, and stays open from step to step."""
        if self._tour:
            self._tour.shows_example = True
        self._drawer.open(GroupList(tour=self._tour, is_own_diff=self._is_own_diff()))

    def catch_up(self) -> None:
        self._notice_closing()
        if self._ir.document is not self._document:
            self._take(self._ir.document)
        tour = self._tour
        if tour and self._is_toured and not self._state.rewrite:
            if tour.is_listed and not self._state.drawer:
                self._list_unasked()
            if self.is_open:
                self._keep_with_the_listing(tour)
            if (excerpt := tour.excerpt) != self._ir.excerpt:
                self._ir.show_excerpt(excerpt)
                self._state.on_change()
        self._last_topic = self._state.drawer

    # Keys

    def do_toggle_groups(self) -> None:
        """Both ways, the cursor stays at its change."""
        tour = self._required_tour()
        if self.is_open:
            self._show_full_diff(tour)
        else:
            self._show_groups(tour)

    def do_next_group(self, count: int = 1) -> None:
        self._move_by_groups(count)

    def do_previous_group(self, count: int = 1) -> None:
        self._move_by_groups(-count)

    def do_next_instance(self, count: int = 1) -> None:
        tour = self._required_tour()
        if not self.is_open:
            self._show_groups(tour)
        instances = len(tour.groups[tour.group].changes)
        if instances == 1:
            self._state.say("this change is the only one of its group")
        tour.go_to(tour.group, (tour.instance + count) % instances)

    def do_previous_instance(self, count: int = 1) -> None:
        self.do_next_instance(-count)

    def can_next_change(self) -> bool:
        return self.is_open and bool(self._ir.excerpt) and self._state.focus is not PaneName.TIMELINE

    can_previous_change = can_next_change
    do_next_change = do_next_instance
    do_previous_change = do_previous_instance

    def can_enter(self) -> bool:
        return self.is_open and self._listing.is_active and not self._listing.is_on_fold()

    def do_enter(self) -> None:
        self._required_tour().shows_example = True
        self._state.focus = PaneName.IR

    def _move_by_groups(self, distance: int) -> None:
        tour = self._required_tour()
        if not self.is_open:
            self._show_groups(tour)
            return
        wanted = tour.group + distance
        if not 0 <= wanted < len(tour.groups):
            self._state.say("no more groups in this step")
        tour.go_to(max(0, min(wanted, len(tour.groups) - 1)))
        self._put_cursor_on_group(tour)

    def _required_tour(self) -> Tour:
        if not self._tour:
            raise IrstepError("the diff is not ready yet")
        if not self._tour.groups:
            raise IrstepError("this diff has no changed ops to group")
        return self._tour

    def _show_groups(self, tour: Tour) -> None:
        self._follow_cursor(tour)
        tour.is_listed = True
        tour.shows_example = True
        self._list_unasked()

    def _show_full_diff(self, tour: Tour) -> None:
        tour.is_listed = False
        tour.shows_example = False
        if self._listing.is_active:
            self._state.focus = PaneName.IR
        self._drawer.close()

    def _follow_cursor(self, tour: Tour) -> None:
        """A cursor that nobody has moved is on the diff's first line, which is most often a constant."""
        place = self._ir.place()
        if place and self._ir.was_moved and self._is_toured:
            tour.follow(place)

    # Following the IR pane and the drawer

    def _take(self, document: Document | None) -> None:
        step = self._state.step
        tour = self._tour
        self._document = document
        self._is_toured = False
        if self._state.rewrite:
            return
        is_same_step = bool(tour and step and tour.step.number == step.number)
        if step and document and not document.pending:
            self._is_toured = True
            if not (tour and is_same_step and tour.document.diff == document.diff):
                self._replace_tour(self._new_tour(step, document))
        elif not is_same_step:
            self._replace_tour(None)

    def _new_tour(self, step: Row, document: Document) -> Tour:
        """What went wrong matters more than what changed, and a cursor that was sent somewhere stays there.

        Groups come unasked only for the work of one pass: across several, what became what is too often a wrong guess.
        """
        tour = Tour(step, document)
        has_failed = step.status == "failed" or step.severity == "error"
        is_long = len(self._ir.folds) > _LONGEST_SHOWN_WHOLE
        tour.is_listed = bool(tour.groups) and is_long and self._is_own_diff() and not has_failed
        topic = self._state.drawer
        is_asked_for = self.is_open and bool(topic and topic.was_asked_for)
        has_the_drawer = is_asked_for or (tour.is_listed and (self.is_open or not topic))
        tour.shows_example = has_the_drawer and not document.diagnostics and not self._ir.was_moved
        return tour

    def _replace_tour(self, tour: Tour | None) -> None:
        """While the next diff is worked out the drawer stays, since a long step is often followed by another."""
        self._tour = tour
        topic = self._state.drawer
        if not isinstance(topic, GroupList):
            return
        if topic.was_asked_for:
            self._drawer.show(GroupList(tour=tour, is_own_diff=self._is_own_diff()))
        elif not tour or tour.is_listed:
            self._list_unasked()
        else:
            self._drawer.close()

    def _list_unasked(self) -> None:
        self._drawer.show(GroupList(tour=self._tour, is_own_diff=self._is_own_diff(), was_asked_for=False))

    def _is_own_diff(self) -> bool:
        state = self._state
        return not state.compared_run and state.mark in (None, state.step and state.step.number)

    def _notice_closing(self) -> None:
        """Escape on the groups dismisses them. On anything else, it goes back to them if they were there."""
        if self._state.drawer or not (self._last_topic and self._tour):
            return
        if not self._last_topic.was_asked_for:
            self._tour.is_listed = False
        if not self._tour.is_listed:
            self._tour.shows_example = False

    def _keep_with_the_listing(self, tour: Tour) -> None:
        """A listing that was just filled takes its cursor from the tour. After that, the tour follows the cursor."""
        line = self._listing.current
        if not (line and line.target):
            return
        if not self._listing.was_moved:
            self._put_cursor_on_group(tour)
        elif line.target != tour.target:
            tour.go_to_target(line.target)

    def _put_cursor_on_group(self, tour: Tour) -> None:
        """A heading has the target of its first group, whose own row comes after it."""
        listing = self._listing
        target = tour.target
        listing.reveal(max(row for row in range(listing.row_count) if listing.line(row).target == target))
