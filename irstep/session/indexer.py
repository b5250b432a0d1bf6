"""The process that scans the log. It answers the app's requests between chunks, and forks a process for each job."""

import os
import pickle
import select
import socket
from contextlib import suppress
from functools import partial
from importlib import import_module

from irstep.errors import IrstepError, explain
from irstep.pipeline.log import Log
from irstep.session import feeder, jobs
from irstep.session.feeder import Feeder
from irstep.session.follower import Follower
from irstep.session.job_process import run_job
from irstep.session.messages import Problem, Quit, Rerun, StartJob, StopJob, send
from irstep.session.processes import fork, leave_terminal, stop
from irstep.session.watched import WatchedFiles
from irstep.session.workspace import Request, Update, Workspace

_LARGEST_ORDER = 4096


class Indexer:
    """Owns the index of the log and every other process of the session."""

    def __init__(self, request: Request, updates: socket.socket, orders: socket.socket) -> None:
        self._request = request
        self._updates = updates
        self._orders = orders
        self._job_processes: dict[int, int] = {}
        self._other: Log | None = None
        self._recorder: Feeder | None = None
        self._watcher: Feeder | None = None
        self._watched = WatchedFiles(request)
        self._follower = Follower(request.source, request.given_input)
        self._notice = ""
        """What went wrong in recording or rerunning."""
        self._last_sent = Update()
        self._is_update_wanted = False
        self._is_app_open = True

    def serve(self) -> None:
        leave_terminal()
        try:
            self._start_recording()
            _import_what_jobs_need()
            if self._request.other:
                self._other = Log.read(self._request.other)
            while self._is_app_open:
                self._take_turn()
        except ConnectionError:
            pass
        except Exception as error:  # The app must hear of it: this process has no terminal.
            send(self._updates, Problem(f"the scan stopped: {type(error).__name__}: {explain(error)}"))
        finally:
            self._stop_children()

    def _take_turn(self) -> None:
        """Reads one chunk, then deals with whatever came meanwhile. With nothing to read, it waits."""
        timeout = self._follower.read_some(has_ended=bool(self._recorder and self._recorder.has_ended))
        if timeout != 0 and self._watched.paths and not self._watcher:
            self._watcher = Feeder(partial(feeder.watch, self._watched.paths), self._close_channels)
        if self._is_update_wanted:
            self._send_update()
        feeders = [each for each in self._feeders() if not each.has_ended]
        channels: list[socket.socket | Feeder] = [self._updates, self._orders, *feeders]
        readable, _, _ = select.select(channels, [], [], timeout)
        for channel in readable:
            if channel is self._updates:
                self._take_request_for_update()
            elif channel is self._orders:
                self._take_order()
            elif isinstance(channel, Feeder) and channel in self._feeders():  # A rerun replaces the recorder.
                self._take_signal(channel)

    def _take_request_for_update(self) -> None:
        if self._updates.recv(16):
            self._is_update_wanted = True
        else:
            self._is_app_open = False

    def _take_order(self) -> None:
        data, descriptors, _, _ = socket.recv_fds(self._orders, _LARGEST_ORDER, 1)
        match pickle.loads(data):
            case StartJob(number):
                with socket.socket(fileno=descriptors[0]) as channel:
                    self._job_processes[number] = fork(partial(self._run_job, channel))
            case StopJob(number) if number in self._job_processes:
                stop(self._job_processes.pop(number))
            case Rerun():
                self._rerun()
            case Quit():
                self._is_app_open = False

    def _take_signal(self, sender: Feeder) -> None:
        self._notice = sender.read_notice() or self._notice
        self._follower.check_source()
        if sender is self._watcher and self._request.watch and self._watched.have_changed():
            self._rerun()

    def _run_job(self, channel: socket.socket) -> None:
        self._close_channels()
        run_job(channel, Workspace(self._request, self._follower.log, self._other))

    def _send_update(self) -> None:
        follower = self._follower
        compilation = self._request.compile
        log = follower.log
        update = Update(
            follower.generation,
            len(log.steps),
            scanned=log.scanner.size,
            size=log.store.size(),
            is_open=bool(self._recorder and not self._recorder.has_ended),
            exit_status=compilation.status if compilation else None,
            notice=follower.notice or self._notice,
            why_empty="" if log.steps else log.nothing_found(),
            can_compare=bool(self._other),
        )
        if update == self._last_sent and not follower.rows and not follower.figures:
            return
        send(self._updates, update._replace(rows=tuple(follower.rows.values()), figures=follower.figures))
        self._last_sent = update
        self._is_update_wanted = False
        follower.rows = {}
        follower.figures = None

    def _start_recording(self) -> None:
        if self._request.source.producer:
            self._recorder = Feeder(partial(feeder.record, self._request.source), self._close_channels)

    def _rerun(self) -> None:
        if not self._request.compile or not self._recorder:
            return
        try:
            compilation = self._request.compile.again()
        except IrstepError as error:  # The binary is being relinked.
            self._notice = str(error)
            return
        self._notice = ""
        self._recorder.stop()
        self._recorder = None
        self._other = self._follower.log
        self._request = self._request._replace(source=compilation.source, compile=compilation)
        self._follower = Follower(compilation.source, self._request.given_input, self._follower.generation)
        self._start_recording()

    def _feeders(self) -> list[Feeder]:
        return [each for each in (self._recorder, self._watcher) if each]

    def _stop_children(self) -> None:
        for pid in self._job_processes.values():
            stop(pid)
        if self._watcher:
            self._watcher.stop()
        # A compiler that the user piped in would die if its reader left, so that recorder stays to drain the pipe.
        must_drain = self._request.source.is_pipe and not self._request.compile
        if self._recorder and not must_drain:
            self._recorder.stop()

    def _close_channels(self) -> None:
        """A child that kept them open would keep the other end from seeing this process go."""
        self._updates.close()
        self._orders.close()
        for each in self._feeders():
            with suppress(OSError):
                os.close(each.signals)


def _import_what_jobs_need() -> None:
    """Once, while the app is still starting, and not anew in every fork."""
    import_module("rapidfuzz.distance")
    for name in jobs.__all__:
        import_module(f"{jobs.__name__}.{name}")
