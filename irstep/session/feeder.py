"""The processes that tell the indexer when there is more to read. They write lines to a pipe: empty, or a notice."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from irstep.errors import IrstepError, explain
from irstep.session.processes import fork, stop
from irstep.source.source import Source


class Feeder:
    """A child process that records or watches the source, and the pipe on which it signals the indexer."""

    def __init__(self, work: Callable[[int], None], close_first: Callable[[], None]) -> None:
        self.signals, writing = os.pipe()

        def run() -> None:
            close_first()
            os.close(self.signals)
            os.set_blocking(writing, False)
            work(writing)

        self._pid = fork(run)
        os.close(writing)
        self.has_ended = False

    def fileno(self) -> int:
        return self.signals

    def read_notice(self) -> str:
        """Empties the pipe. Most signals only say that there is more to read, and give an empty notice."""
        data = os.read(self.signals, 1 << 16)
        self.has_ended = not data
        return data.decode(errors="replace").strip()

    def stop(self) -> None:
        stop(self._pid)
        os.close(self.signals)


def record(source: Source, signals: int) -> None:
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


def watch(paths: Sequence[str], signals: int) -> None:
    from irstep.source.watch import changes

    folders = {os.path.dirname(os.path.realpath(path)) for path in paths}
    for _ in changes(sorted(folders)):
        if not _tell(signals):
            return


def _tell(signals: int, notice: str = "") -> bool:
    """Whether anyone still listens. A full pipe already holds the news."""
    try:
        with suppress(BlockingIOError):
            os.write(signals, notice.encode(errors="replace") + b"\n")
    except BrokenPipeError:
        return False
    return True
