"""The `:` commands, and the actions that reach outside the app: files, the clipboard, the editor, the compiler."""

import os
import shlex
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import SuspendNotSupported

from irstep.errors import IrstepError, explain
from irstep.report.listing import counted
from irstep.report.theme import theme_files
from irstep.session import jobs

if TYPE_CHECKING:
    from irstep.ui.app import IrstepApp

_TAKE_A_LINE = ("vi", "vim", "nvim", "view", "nano", "emacs", "micro", "kak")
_SHORT_NAMES = {"q": "quit", "qa": "quit", "h": "help", "noh": "escape"}


class Commands:
    def __init__(self, app: "IrstepApp") -> None:
        self.app = app

    def run(self, command: str) -> None:
        app = self.app
        name, _, argument = command.strip().partition(" ")
        name, forced, argument = name.removesuffix("!"), name.endswith("!"), argument.strip()
        if name.isdecimal():
            app.panes.active.go_to_number(int(name))
        elif name == "find" and argument:
            app.questions.find(argument)
        elif name == "filter":
            current = app.timeline.current
            app.timeline.words = argument.split()
            app.timeline.rebuild(current.number if current else None)
            app.navigator.step_changed()
        elif name == "theme" and argument:
            app.use_theme(argument)
        elif name == "stdout" and not argument:
            app.questions.show_stdout()
        elif name in ("w", "write", "stdout"):
            if not argument:
                raise IrstepError("name a file: :w FILE")
            app.tasks.start("save", self._save(os.path.expanduser(argument), forced, name == "stdout"))
        elif any(action.name == _SHORT_NAMES.get(name, name) for action in app.settings.actions):
            app.perform(_SHORT_NAMES.get(name, name), 0)
        elif name:
            raise IrstepError(f"not a command: {name}; F1 lists them")

    def do_command(self, _: int) -> None:
        self.app.prompt.open(":")

    def do_find(self, _: int) -> None:
        self.app.prompt.open(":", "find ")

    def do_filter(self, _: int) -> None:
        self.app.prompt.open(":", " ".join(["filter", *self.app.timeline.words, ""]))

    def do_palette(self, _: int) -> None:
        self.app.action_command_palette()

    def do_quit(self, _: int) -> None:
        self.app.exit()

    def do_cycle_theme(self, _: int) -> None:
        names = list(theme_files(self.app.settings.themes_folder))
        self.app.use_theme(name := names[(names.index(self.app.theme_name) + 1) % len(names)])
        self.app.say(f"{name} theme")

    def do_rerun(self, _: int) -> None:
        if not self.app.session.request.compile:
            raise IrstepError("irstep reruns only a compiler that it started: irstep run -- COMPILER ...")
        self.app.session.rerun()
        self.app.say("rerunning; Space C compares with the run before")

    def do_copy(self, _: int) -> None:
        pane = self.app.panes.active
        lines = pane.copied_lines()
        text = "".join(line + "\n" for line in lines)
        self.app.copy_to_clipboard(text)
        if os.environ.get("TMUX") and not self.app.is_headless:  # By default tmux ignores an app's own request.
            with suppress(OSError):
                subprocess.run(
                    ["tmux", "load-buffer", "-w", "-"], input=text.encode(), capture_output=True, check=False
                )
        pane.selection_start = None
        pane.redraw()
        self.app.say(f"copied {counted(len(lines), 'line')}")

    def do_editor(self, _: int) -> None:
        row, here = self.app.timeline.current, self.app.ir.line_at(self.app.ir.row)
        if not row:
            raise IrstepError("there is no step yet")
        side, line = here if here and self.app.viewer.shows_own_ir() else (1, 0)
        self.app.tasks.start("editor", self._edit(row.number, side, line))

    async def _edit(self, number: int, side: int, line: int) -> None:
        (text,) = [each async for each in self.app.session.ask(jobs.documents.whole_text, number, not side)]
        try:
            editor = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi")
            with tempfile.TemporaryDirectory(prefix="irstep-") as folder:
                path = Path(folder, f"{number}-{'after' if side else 'before'}.mlir")
                path.write_bytes(text)
                place = [f"+{line + 1}"] if os.path.basename(editor[0]) in _TAKE_A_LINE else []
                problem = None
                with self.app.suspend():
                    try:
                        subprocess.run([*editor, *place, str(path)], check=False)
                    except OSError as error:  # Leaving by an exception would not resume the app.
                        problem = error
                if problem:
                    raise problem
        except (OSError, ValueError, SuspendNotSupported) as error:
            raise IrstepError(f"the editor did not start: {explain(error)}") from None

    async def _save(self, path: str, overwrite: bool, of_stdout: bool) -> None:
        self.app.say(f"writing {path}\u2026")
        async for words in self.app.session.ask(jobs.answers.save, path, overwrite, of_stdout):
            self.app.say(words)
