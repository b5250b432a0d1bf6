"""Keeps a log read as far as its source has grown, and starts over when the source is rewritten."""

import os
import time

from irstep.analysis.timing import Figures, figures_of
from irstep.errors import IrstepError
from irstep.log.spans import Dump
from irstep.pipeline.log import Log
from irstep.report.timeline import Row, row_of
from irstep.source.source import Source
from irstep.source.store import CHUNK, Store
from irstep.source.watch import Fingerprint

_SMALLEST_CHUNK = 1 << 15
_SECONDS_PER_CHUNK = 0.02
_QUIET_SECONDS = 1.0
_LARGEST_READ_AGAIN = 64 << 20


class Follower:
    def __init__(self, source: Source, given_input: Dump | None, generation: int = 0) -> None:
        self.source = source
        self.generation = generation
        self.notice = ""
        self._given_input = given_input
        self._chunk_size = _SMALLEST_CHUNK
        self._start()

    def _start(self) -> None:
        self.generation += 1
        self.log = Log(self.source, self._given_input)
        self.rows: dict[int, Row] = {}
        """Those not yet sent."""
        self.figures: dict[int, Figures] | None = None
        self.finished = False
        self._fingerprint = Fingerprint(self.source.store)
        self._settled = self._has_grown = False
        self._next_settle = 0.0

    def look(self) -> None:
        """Checks that the source is still the one that was read."""
        if path := self.source.path:
            try:
                if not os.path.samestat(os.stat(path), os.fstat(self.source.store.descriptor)):
                    self.source = self.source._replace(store=Store(os.open(path, os.O_RDONLY)))
                    self._start()
                self.notice = self.notice if self.finished and "limit" in self.notice else ""
            except OSError:
                self.notice = f"{path} is gone; this is what it held"
        if not self.source.is_pipe and not self._fingerprint.still_holds():
            self._start()

    def read_some(self, has_ended: bool) -> float | None:
        """How long until there is more to do unasked: 0 for at once, None for never."""
        log, offset = self.log, self.log.scanner.size
        began = time.monotonic()
        chunk = self.source.store.read(offset, offset + self._chunk_size)
        if self.finished:
            if chunk and "limit" not in self.notice:  # It was taken to have ended mid-line, and it had not.
                self._start()
                return 0
            return None
        try:
            if chunk:
                self._fingerprint.add(offset, chunk)
                log.feed(chunk)
                self._has_grown, self._settled = self._has_grown or self._settled, False
            elif has_ended or self._has_ended_mid_line():
                self.finished = True
                log.finish()
            elif self._settled:
                return None
            elif (wait := self._next_settle - time.monotonic()) > 0:
                return wait
            else:
                log.settle()
                # Settling reads the newest dump again, which for a huge one must not take all the time.
                self._settled, self._next_settle = True, time.monotonic() + 3 * (time.monotonic() - began)
        except IrstepError as error:
            self.finished, self.notice = True, str(error)
        self._publish(at_end=not chunk)
        # The app's requests wait while a chunk is read, and a chunk of tiny dumps takes far longer than one of large.
        factor = 0.5 if time.monotonic() - began > _SECONDS_PER_CHUNK else 2
        self._chunk_size = max(_SMALLEST_CHUNK, min(CHUNK, int(self._chunk_size * factor)))
        return 0

    def _has_ended_mid_line(self) -> bool:
        """A pasted log may lack its last newline, and an LLVM module has no last line. Only quiet tells."""
        scanner, store = self.log.scanner, self.source.store
        if not self.source.path or not scanner.size or (self._has_grown and scanner.size > _LARGEST_READ_AGAIN):
            return False
        undecided = scanner.being_written and scanner.being_written.body.closed
        is_quiet = abs(time.time() - os.fstat(store.descriptor).st_mtime) > _QUIET_SECONDS
        return is_quiet and bool(undecided or store.read(scanner.size - 1, scanner.size) != b"\n")

    def _publish(self, at_end: bool) -> None:
        log = self.log
        self.rows.update((index, row_of(log, log.steps[index])) for index in log.refresh())
        if (at_end and log.steps and log.steps[-1].marks("report")) or self.finished:
            self.figures = figures_of(log)
