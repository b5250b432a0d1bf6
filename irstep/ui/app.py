"""The app: it lays out the widgets, and hands each key's action to the pane or controller that carries it out."""

import asyncio
import os
from collections.abc import Iterable
from functools import partial

from textual import events
from textual.app import App, ComposeResult, SystemCommand
from textual.containers import Horizontal
from textual.screen import Screen
from textual.strip import Strip

from irstep.errors import IrstepError
from irstep.report.listing import Part
from irstep.report.theme import load_theme
from irstep.session import jobs
from irstep.session.session import Session
from irstep.ui.actions import spelled
from irstep.ui.drawer.pane import ListingPane
from irstep.ui.drawer.questions import Questions
from irstep.ui.frame import status
from irstep.ui.frame.bars import Bar
from irstep.ui.frame.layout import Panes
from irstep.ui.ir.pane import IrPane
from irstep.ui.ir.viewer import Viewer
from irstep.ui.keys.parser import KeyParser
from irstep.ui.keys.prompt import Prompt
from irstep.ui.navigation.navigator import Navigator
from irstep.ui.navigation.searcher import Searcher
from irstep.ui.outside.commands import Commands
from irstep.ui.settings import Settings
from irstep.ui.steps import Steps
from irstep.ui.tasks import Tasks
from irstep.ui.timeline.pane import Timeline
from irstep.ui.widgets.brush import Brush, textual_theme
from irstep.ui.widgets.pane import Pane

_SECONDS_BETWEEN_UPDATES = 0.02
_SECONDS_BETWEEN_UPDATES_WHILE_SCANNING = 0.1
_SECONDS_BETWEEN_LOOP_CHECKS = 1


class IrstepApp(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    AUTO_FOCUS = None
    ESCAPE_TO_MINIMIZE = False

    def __init__(self, session: Session, settings: Settings) -> None:
        # Without `ansi_color`, Textual meets NO_COLOR by turning the default colours to black on black.
        super().__init__(ansi_color=bool(os.environ.get("NO_COLOR")) or None)
        self.session, self.settings, self.steps = session, settings, Steps()
        self.brush = self._brush_for(settings.theme)
        self.timeline, self.ir, self.drawer = (
            Timeline(self.brush, self.steps),
            IrPane(self.brush),
            ListingPane(self.brush),
        )
        self.rule = Bar("rule", lambda _, width: Strip([self.brush.text("\u2502", "rule")], 1))
        self.upper = Horizontal(self.timeline, self.rule, self.ir, id="upper")
        self._top, self._bottom = Bar("top", self._draw_top), Bar("bottom", self._draw_bottom)
        self._menu = Bar("menu", self._draw_menu)
        self.tasks = Tasks(partial(self.say, role="error"), self._handle_exception)
        self.prompt, self._keys = Prompt(), KeyParser(settings.actions)
        self.viewer, self.questions, self.navigator = Viewer(self), Questions(self), Navigator(self)
        self.panes, self.searcher, self.commands = Panes(self), Searcher(self), Commands(self)
        self._message: Part = ("", "text")
        self.timeline.moved, self.drawer.moved = self.navigator.step_changed, self.questions.row_changed
        self.timeline.clicked = self.ir.clicked = self.drawer.clicked = self._pane_clicked
        session.on_progress = self._bottom.refresh

    def compose(self) -> ComposeResult:
        yield from (self._top, self.upper, self.drawer, self._bottom, self._menu)

    def on_load(self) -> None:
        """Asking before the screen is set up lets the first frame already hold the timeline."""
        self.tasks.start("updates", self._follow())

    def on_mount(self) -> None:
        self.panes.arrange()

    def on_unmount(self) -> None:
        self.tasks.cancel(*self.tasks.names())

    def on_resize(self) -> None:
        self.call_after_refresh(self.panes.arrange)

    async def on_event(self, event: events.Event) -> None:
        """Keys are taken here, in order and at once. Only the palette, which is Textual's, gets them the usual way."""
        if isinstance(event, events.Key) and len(self.screen_stack) == 1:
            self._press(event)
        elif isinstance(event, events.Paste) and self.prompt.sign:
            self.prompt.text += " ".join(event.text.splitlines())
            self._bottom.refresh()
        else:
            self.navigator.is_untouched &= not isinstance(
                event, events.MouseDown | events.MouseScrollDown | events.MouseScrollUp
            )
            await super().on_event(event)

    def perform(self, action: str, count: int) -> None:
        """The focused pane may leave an action to the IR pane, as the timeline does with `$` or `zl`."""
        handlers = (self.navigator, self.viewer, self.questions, self.panes, self.searcher, self.commands)
        scrolls_sideways = self.panes.active is self.timeline and action.startswith("scroll_")
        for handler in (*handlers, *([] if scrolls_sideways else [self.panes.active]), self.ir):
            if method := getattr(handler, f"do_{action}", None):
                try:
                    method(count)
                except IrstepError as error:
                    self.say(str(error), "error")
                break
        self._top.refresh()
        self._bottom.refresh()

    def exit_soon(self) -> None:
        """Safe in a signal handler."""
        asyncio.get_event_loop().call_soon_threadsafe(self.exit)

    def say(self, words: str, role: str = "text") -> None:
        self._message = (words, role)
        self._bottom.refresh()

    def use_theme(self, name: str) -> None:
        self.brush = self.timeline.brush = self.ir.brush = self.drawer.brush = self._brush_for(name)
        self.ir.forget_drawing()
        for pane in (self.timeline, self.drawer):
            pane.redraw()
        self.screen.refresh()
        self.rule.refresh()

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for action in self.settings.actions:
            keys = ", ".join(map(spelled, action.keys)).replace("[", "\\[")
            yield SystemCommand(f"{action.group}: {action.help}", keys, partial(self.perform, action.name, 0))

    def _brush_for(self, name: str) -> Brush:
        theme = load_theme(name, self.settings.themes_folder)
        if os.environ.get("NO_COLOR"):
            theme = load_theme("terminal").without_color()
        self.theme_name = name
        self.register_theme(chrome := textual_theme(theme))
        self.theme = chrome.name
        return Brush(theme)

    def _press(self, event: events.Key) -> None:
        self.navigator.is_untouched, self._message = False, ("", "text")
        character = event.character if event.is_printable else None
        if self.prompt.sign:
            if entered := self.prompt.press(event.key, character):
                self.submit(*entered)
        elif pressed := self._keys.press(character if character and character != " " else event.key):
            self.perform(pressed[0].name, pressed[1])
        shows_menu = self._keys.typed == ("space",)
        if shows_menu:
            self._menu.styles.height = len(status.menu_rows(self._keys.choices(), self.size.width))
        self._menu.display = shows_menu
        self._bottom.refresh()

    def submit(self, sign: str, text: str) -> None:
        try:
            self.commands.run(text) if sign == ":" else self.searcher.search(text, backward=sign == "?")
        except IrstepError as error:
            self.say(str(error), "error")
        self._top.refresh()

    def _pane_clicked(self, pane: Pane, twice: bool) -> None:
        self.perform("enter", 0) if twice else self.panes.activate(pane)
        self._bottom.refresh()

    async def _follow(self) -> None:
        compared = False
        async for update in self.session.updates():
            grew = self.steps.state.scanned >= self.steps.state.size > 0 or self.steps.state.is_open
            self.navigator.take(update)
            self._top.refresh()
            scanning = update.scanned < update.size
            if self.session.request.other and not (compared or scanning or update.is_open):
                compared = True
                self.perform("compare", 0)
            if (
                grew
                and update.rows
                and self.steps.rows[-1:]
                and self.steps.rows[-1].traced
                and not self.tasks.is_running("loop")
            ):
                self.tasks.start("loop", self._check_for_loop(update.total))
            await asyncio.sleep(_SECONDS_BETWEEN_UPDATES_WHILE_SCANNING if scanning else _SECONDS_BETWEEN_UPDATES)

    async def _check_for_loop(self, number: int) -> None:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOP_CHECKS)
        if number == len(self.steps.rows):
            async for words in self.session.ask_idly(jobs.rewrites.loop, number):
                self.say(f"Step {number}: {words}", "error")

    def _draw_top(self, _: int, width: int) -> Strip:
        return self.brush.bar(
            *status.top_bar(self.session.request.source.name, self.steps, self.navigator.following), width, "bar"
        )

    def _draw_bottom(self, _: int, width: int) -> Strip:
        if self.prompt.sign:
            typed = (self.prompt.sign + self.prompt.text)[-max(1, width - 2) :]
            return self.brush.bar([(typed, "text"), (" ", "cursor")], [], width, "bar")
        pending = f"{self._keys.count or ''}{spelled(' '.join(self._keys.typed))}"
        right = [(f" {pending} ", "accent")] if pending else status.last_hints(self.settings.actions)
        if self.session.progress:
            right = [(f" working {min(self.session.progress.values()):.0%}, Esc cancels ", "warning")]
        if self._message[0]:
            return self.brush.bar([(f" {self._message[0]}", self._message[1])], [], width, "bar")
        in_drilldown = self.panes.active is self.drawer and self.questions.kind == "rewrites"
        place = "rewrites" if in_drilldown else self.panes.active.id or ""
        room = width - sum(len(text) for text, _ in right)
        return self.brush.bar(status.hints(place, self.settings.actions, room), right, width, "bar")

    def _draw_menu(self, y: int, width: int) -> Strip:
        rows = status.menu_rows(self._keys.choices(), width) if self._keys.typed else []
        return self.brush.bar(rows[y] if y < len(rows) else [], [], width, "bar")
