"""Copying rows."""

import os
import subprocess
from collections.abc import Callable
from contextlib import suppress

from irstep.report.listing import counted
from irstep.ui.state import State
from irstep.ui.widgets.pane import Panes


class Clipboard:
    """Copies from whichever pane has the focus."""

    def __init__(self, state: State, panes: Panes, copy: Callable[[str], None]) -> None:
        self._state = state
        self._panes = panes
        self._copy = copy

    def do_copy(self) -> None:
        pane = self._panes.active
        lines = pane.copied_lines()
        self._copy("".join(line + "\n" for line in lines))
        pane.end_selection()
        self._state.say(f"copied {counted(len(lines), 'line')}")


def copy_through_tmux(text: str) -> None:
    """By default tmux ignores an app's own request to set the clipboard."""
    if os.environ.get("TMUX"):
        with suppress(OSError):
            subprocess.run(["tmux", "load-buffer", "-w", "-"], input=text.encode(), capture_output=True, check=False)
