"""What the commands print and write."""

import os
import signal
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING

from irstep.errors import IrstepError
from irstep.ir.display import inert

if TYPE_CHECKING:
    from irstep.report.listing import Line

_progress = SimpleNamespace(armed=False, shown=False, share=0.0)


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


def expect_a_wait() -> None:
    """From half a second on, until the first output, a line on a terminal's standard error shows the progress."""
    if sys.stderr.isatty():
        signal.signal(signal.SIGALRM, _draw_progress)
        signal.setitimer(signal.ITIMER_REAL, 0.5, 0.1)
        _progress.armed = True


def note_progress(share: float) -> None:
    _progress.share = share


def clear_progress() -> None:
    if _progress.armed:
        signal.setitimer(signal.ITIMER_REAL, 0)
        os.write(2, b"\r\x1b[K" * _progress.shown)
        _progress.armed = _progress.shown = False


def _draw_progress(*_: object) -> None:
    _progress.shown = True
    share = f" {_progress.share:.0%}" if 0 < _progress.share < 0.99 else ""
    os.write(2, f"\rworking{share} (Ctrl-C stops)\x1b[K".encode())
