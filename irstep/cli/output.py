"""What the commands print and write."""

import os
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING

from irstep.errors import IrstepError
from irstep.ir.display import inert

if TYPE_CHECKING:
    from irstep.report.listing import Line

_progress = SimpleNamespace(due=time.monotonic() + 0.5 if os.isatty(2) else float("inf"), shown=False)


def say(message: str) -> None:
    clear_progress()
    print("irstep:", "\n".join(map(inert, message.split("\n"))), file=sys.stderr)


def print_json(answer: object) -> None:
    import json

    print_text(json.dumps(answer))


def print_text(text: str) -> None:
    clear_progress()
    sys.stdout.buffer.write(text.encode(errors="replace") + b"\n")


def print_lines(lines: Iterable["Line"]) -> None:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        for each in lines:
            print_text(each.text.rstrip())
        return
    from irstep.report.theme import load_theme

    styles = {**load_theme("terminal").styles, "text": None, "code": None}
    for each in lines:
        parts = (style.render(inert(text)) if (style := styles[role]) else inert(text) for text, role in each.parts)
        print_text("  " * each.depth + "".join(parts))
        sys.stdout.buffer.flush()


def refuse_to_overwrite(paths: Iterable[Path], force: bool, inputs: Sequence[str | None]) -> None:
    """Checks every path before any is written. An input is never overwritten, even with --force."""
    for path in filter(os.path.lexists, paths):
        for name in (name for name in inputs if name and os.path.exists(name)):
            if (path.exists() and path.samefile(name)) or Path(name).resolve() in path.resolve().parents:
                raise IrstepError(f"{path} is an input; choose another place")
        if not force:
            raise IrstepError(f"{path} exists; add --force to overwrite it")


def show_progress(share: float) -> None:
    """A line on a terminal's standard error, once the work has taken long enough to wonder about."""
    if time.monotonic() >= _progress.due:
        _progress.due, _progress.shown = time.monotonic() + 0.1, True
        print(f"\rworking {share:.0%} (Ctrl-C stops)\x1b[K", end="", file=sys.stderr, flush=True)


def clear_progress() -> None:
    if _progress.shown:
        _progress.shown = False
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
