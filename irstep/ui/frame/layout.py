"""Which pane has the keys, and how much of the screen each gets."""

from typing import TYPE_CHECKING

from irstep.ui.widgets.pane import Pane

if TYPE_CHECKING:
    from irstep.ui.app import IrstepApp

_NARROW = 100
_SHORT = 32
_SMALLEST = 3
_TALL_DRAWERS = {"why": 0.55, "overview": 0.6, "help": 1.0, "raw": 0.5, "stdout": 0.5}


class Panes:
    def __init__(self, app: "IrstepApp") -> None:
        self.app = app
        self.active: Pane = app.timeline
        self.active.is_active = True
        self._zoomed = False
        self._more_width = self._more_height = 0

    def activate(self, pane: Pane) -> None:
        previous, self.active = self.active, pane
        previous.is_active, pane.is_active = False, True
        previous.redraw()
        pane.redraw()
        self.arrange()
        if pane is self.app.drawer:
            self.app.questions.row_changed()

    def arrange(self) -> None:
        """On a narrow screen the timeline gives way to the IR while that has the keys."""
        app = self.app
        width, height = app.size
        if self.active is app.drawer and not app.questions.kind:
            self.activate(app.timeline)
            return
        share = _TALL_DRAWERS.get(app.questions.kind, 0.38)
        share = 1.0 if app.questions.kind == "why" and height < _SHORT else share
        alone = self.active if self._zoomed else app.drawer if share == 1 and self.active is app.drawer else None
        shown = {
            app.timeline: alone is app.timeline or (not alone and (width >= _NARROW or self.active is app.timeline)),
            app.ir: alone in (None, app.ir),
            app.drawer: bool(app.questions.kind) and alone in (None, app.drawer),
        }
        for pane, is_shown in shown.items():
            pane.display = is_shown
        app.rule.display = shown[app.timeline] and shown[app.ir]
        app.upper.display = shown[app.timeline] or shown[app.ir]
        usual = min(64, max(28, width * 27 // 100))
        timeline_width = width if alone else max(_SMALLEST, min(width - 10, usual + self._more_width))
        app.timeline.styles.width = timeline_width
        drawer_height = max(_SMALLEST, min(height - 5, int(height * min(share, 0.6)) + self._more_height))
        app.drawer.styles.height = "1fr" if alone else drawer_height
        app.viewer.fit_view(width - (timeline_width + 1) * app.rule.display)

    def do_next_pane(self, _: int) -> None:
        self._cycle(1)

    def do_previous_pane(self, _: int) -> None:
        self._cycle(-1)

    def do_pane_left(self, _: int) -> None:
        ir = self.app.ir
        self._go_to_side(0) if self.active is ir and ir.is_split and ir.side else self.activate(self.app.timeline)

    def do_pane_right(self, _: int) -> None:
        self._go_to_side(int(self.active is self.app.ir or not self.app.ir.is_split))

    def do_pane_down(self, _: int) -> None:
        if self.app.questions.kind:
            self.activate(self.app.drawer)

    def do_pane_up(self, _: int) -> None:
        if self.active is self.app.drawer:
            self.activate(self.app.ir)

    def do_zoom(self, _: int) -> None:
        self._zoomed = not self._zoomed
        self.arrange()

    def do_wider(self, count: int, sign: int = 1) -> None:
        self._more_width += sign * (count or 4) * (1 if self.active is self.app.timeline else -1)
        self.arrange()

    def do_narrower(self, count: int) -> None:
        self.do_wider(count, -1)

    def do_taller(self, count: int, sign: int = 1) -> None:
        self._more_height += sign * (count or 2) * (1 if self.active is self.app.drawer else -1)
        self.arrange()

    def do_shorter(self, count: int) -> None:
        self.do_taller(count, -1)

    def _go_to_side(self, side: int) -> None:
        self.app.ir.side = side
        self.activate(self.app.ir)

    def _cycle(self, direction: int) -> None:
        app = self.app
        panes: list[Pane] = [app.timeline, app.ir, *([app.drawer] if app.questions.kind else [])]
        self.activate(panes[(panes.index(self.active) + direction) % len(panes)])
