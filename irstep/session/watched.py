"""Which files the indexer watches, and whether they have changed enough to rerun the compiler."""

import os
import time
from contextlib import suppress

from irstep.session.workspace import Request

_SETTLING_SECONDS = 0.15


class WatchedFiles:
    """The compiler and its inputs under `run --watch`, or else the log file itself."""

    def __init__(self, request: Request) -> None:
        self.paths: list[str] = []
        if request.compile and request.watch:
            self.paths = request.compile.watched_files
        elif request.source.path:
            self.paths = [request.source.path]
        self._stamps = self._read_stamps()

    def have_changed(self) -> bool:
        """Since the last time that this was true. It is false while one of them is missing or still being written."""
        stamps = self._read_stamps()
        if stamps == self._stamps or len(stamps) < len(self.paths):
            return False
        time.sleep(_SETTLING_SECONDS)
        if stamps != self._read_stamps():
            return False
        self._stamps = stamps
        return True

    def _read_stamps(self) -> list[tuple[int, int]]:
        stamps = []
        for path in self.paths:
            with suppress(OSError):
                status = os.stat(path)
                stamps.append((status.st_mtime_ns, status.st_size))
        return stamps
