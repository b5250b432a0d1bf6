"""The process that stores a pipe, an archive, a folder or a compiler's log, and tells the indexer of each part."""

import os
from collections.abc import Callable
from contextlib import suppress

from irstep.errors import IrstepError, explain
from irstep.session.processes import fork_without_terminal, stop_with_all_it_started
from irstep.source.source import Source


class Recorder:
    """The indexer's handle on that process, which writes lines to a pipe: empty ones for more to read, or a notice."""

    def __init__(self, source: Source, prepare: Callable[[], None]) -> None:
        """The new process calls `prepare` first."""
        self._signals, writing = os.pipe()

        def run() -> None:
            prepare()
            os.close(self._signals)
            os.set_blocking(writing, False)
            _record(source, writing)

        self.pid = fork_without_terminal(run)
        os.close(writing)
        self.has_ended = False
        self.has_died = False
        """It ended before its source did."""
        self.notice = ""

    def fileno(self) -> int:
        return self._signals

    def take_signals(self) -> None:
        if data := os.read(self._signals, 1 << 16):
            self.notice = data.decode(errors="replace").strip() or self.notice
        elif status := self.stop():
            self.has_died = True
            cause = f"was killed by signal {-status}" if status < 0 else "met an internal error"
            self.notice = f"the log is incomplete: the process that records it {cause}"

    def stop(self) -> int:
        """Also stops the compiler that it started. Gives its exit status the first time."""
        if self.has_ended:
            return 0
        self.let_go()
        return stop_with_all_it_started(self.pid)

    def let_go(self) -> None:
        """Stops listening. The process goes on."""
        if not self.has_ended:
            os.close(self._signals)
        self.has_ended = True


def _record(source: Source, signals: int) -> None:
    """Never waits for the indexer, so the compiler never waits for the app.

    Once recording has stopped, or irstep has gone, a pipe is still read to its end: a compiler whose reader leaves
    dies, and its output file with it.
    """
    recording = True
    try:
        for chunk in source.producer(True) if source.producer else ():
            try:
                if recording:
                    source.append(chunk)
            except IrstepError as error:
                recording = False
                _tell(signals, explain(error))
            if not _tell(signals) and source.store.size():
                recording = False
                source.store.clear()
            if not recording and not source.is_pipe:
                return
    except (IrstepError, OSError) as error:
        _tell(signals, explain(error))


def drain(source: Source) -> None:
    """Reads a pipe whose recorder has died, so that the compiler can finish. Storing more would hide the hole."""
    for _ in source.producer(True) if source.producer else ():
        pass


def _tell(signals: int, notice: str = "") -> bool:
    """Whether anyone still listens. A full pipe already holds the news."""
    try:
        with suppress(BlockingIOError):
            os.write(signals, notice.encode(errors="replace") + b"\n")
    except BrokenPipeError:
        return False
    return True
