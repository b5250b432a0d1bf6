"""The process that scans the log. It answers the app's requests between chunks, and forks a process for each job."""

import gc
import os
import select
import socket
import time
from contextlib import suppress
from functools import partial
from importlib import import_module

from irstep.errors import IrstepError, explain
from irstep.pipeline.log import Log
from irstep.session import feeder, jobs
from irstep.session.feeder import Feeder
from irstep.session.follower import Follower
from irstep.session.processes import Problem, fork, framed, leave_terminal, receive, stop
from irstep.session.workspace import Request, Update, Workspace

_SETTLING_SECONDS = 0.15


def _import_what_jobs_need() -> None:
    """Once, while the app is still starting, and not anew in every fork."""
    for name in ("rapidfuzz.distance", *(f"{jobs.__name__}.{name}" for name in jobs.__all__)):
        import_module(name)


class Indexer:
    def __init__(self, request: Request, updates: socket.socket, orders: socket.socket) -> None:
        self._request = request
        self._updates, self._orders = updates, orders
        self._jobs: dict[bytes, int] = {}
        self._other: Log | None = None
        self._recorder: Feeder | None = None
        self._watcher: Feeder | None = None
        self._follower = Follower(request.source, request.given_input)
        self._sent = Update()
        self._asked = False
        self._stamps = self._watched_stamps()

    def serve(self) -> None:
        leave_terminal()
        try:
            self._record()
            _import_what_jobs_need()
            self._read_other()
            while self._turn():
                pass
        except (BrokenPipeError, ConnectionError):
            pass
        except Exception as error:  # The app must hear of it: this process has no terminal.
            self._updates.sendall(framed(Problem(f"the scan stopped: {type(error).__name__}: {explain(error)}")))
        finally:
            for pid in self._jobs.values():
                stop(pid)
            keeps_draining = self._request.source.is_pipe and not self._request.compile
            for helper in (self._watcher, None if keeps_draining else self._recorder):
                if helper:
                    helper.stop()

    def _turn(self) -> bool:
        wait = self._follower.read_some(has_ended=bool(self._recorder and self._recorder.has_ended))
        if wait != 0 and not self._watcher and (paths := self._watched()):
            self._watcher = Feeder(partial(feeder.watch, paths), self._close_channels)
        if self._asked:
            self._send_update()
        helpers = [helper for helper in (self._recorder, self._watcher) if helper and not helper.has_ended]
        channels: list[socket.socket | Feeder] = [self._updates, self._orders, *helpers]
        for ready in select.select(channels, [], [], wait)[0]:
            if isinstance(ready, Feeder):
                self._follower.notice = ready.hear() or self._follower.notice
                self._follower.look()
                if ready is self._watcher and self._request.watch and self._watched_files_changed():
                    self._rerun()
                    break
            elif ready is self._updates:
                self._asked = bool(self._updates.recv(16))
                if not self._asked:
                    return False
            elif not self._obey():
                return False
        return True

    def _obey(self) -> bool:
        order, descriptors, _, _ = socket.recv_fds(self._orders, 64, 1)
        verb, _, job = order.partition(b" ")
        if verb == b"start":
            with socket.socket(fileno=descriptors[0]) as channel:
                self._jobs[job] = fork(partial(self._run_job, channel))
        elif verb == b"stop" and job in self._jobs:
            stop(self._jobs.pop(job))
        elif verb == b"rerun":
            self._rerun()
        return verb != b"quit"

    def _run_job(self, channel: socket.socket) -> None:
        self._close_channels()
        gc.disable()  # A job is short, and collecting would copy every page of the index.
        job, arguments, niceness = receive(channel)
        os.nice(niceness)
        log, due = self._follower.log, time.monotonic() + 0.2

        def tell_progress(share: float) -> None:
            nonlocal due
            if time.monotonic() > due:
                due = time.monotonic() + 0.1
                channel.sendall(framed(float(share)))

        log.on_progress = tell_progress
        try:
            for result in job(Workspace(self._request, log, self._other), *arguments):
                channel.sendall(framed(result))
            channel.sendall(framed(None))
        except (IrstepError, OSError) as error:
            channel.sendall(framed(Problem(explain(error))))
        except Exception as error:
            channel.sendall(framed(Problem(f"internal error in {job.__name__}: {error!r}")))

    def _send_update(self) -> None:
        follower, compilation = self._follower, self._request.compile
        log = follower.log
        state = Update(
            follower.generation,
            len(log.steps),
            scanned=log.scanner.size,
            size=log.store.size(),
            is_open=bool(self._recorder and not self._recorder.has_ended),
            exit_status=compilation.status if compilation else None,
            notice=follower.notice,
            why_empty="" if log.steps else log.nothing_found(),
            can_compare=bool(self._other),
        )
        if state != self._sent or follower.rows or follower.figures:
            self._updates.sendall(framed(state._replace(rows=tuple(follower.rows.values()), figures=follower.figures)))
            self._sent, self._asked, follower.rows, follower.figures = state, False, {}, None

    def _record(self) -> None:
        if self._request.source.producer:
            self._recorder = Feeder(partial(feeder.record, self._request.source), self._close_channels)

    def _read_other(self) -> None:
        if self._request.other:
            self._other = Log.read(self._request.other)

    def _rerun(self) -> None:
        if not self._request.compile or not self._recorder:
            return
        try:
            compilation = self._request.compile.again()
        except IrstepError as error:  # The binary is being relinked.
            self._follower.notice = str(error)
            return
        self._recorder.stop()
        self._recorder = None
        self._other = self._follower.log
        self._request = self._request._replace(source=compilation.source, compile=compilation)
        self._follower = Follower(compilation.source, self._request.given_input, self._follower.generation)
        self._record()

    def _watched(self) -> list[str]:
        request = self._request
        if request.compile and request.watch:
            return request.compile.watched_files
        return [request.source.path] if request.source.path else []

    def _watched_stamps(self) -> list[tuple[int, int]]:
        stamps = []
        for path in self._watched():
            with suppress(OSError):
                status = os.stat(path)
                stamps.append((status.st_mtime_ns, status.st_size))
        return stamps

    def _watched_files_changed(self) -> bool:
        """Not while one of them is missing or still being written."""
        stamps = self._watched_stamps()
        if stamps == self._stamps or len(stamps) < len(self._watched()):
            return False
        time.sleep(_SETTLING_SECONDS)
        if stamps != self._watched_stamps():
            return False
        self._stamps = stamps
        return True

    def _close_channels(self) -> None:
        """A child that kept them open would keep the other end from seeing this process go."""
        self._updates.close()
        self._orders.close()
        for helper in (self._recorder, self._watcher):
            if helper:
                with suppress(OSError):
                    os.close(helper.signals)
