"""Starts and stops child processes.

Threads would share the interpreter's lock with the app, and cannot be killed. A fork starts in milliseconds
and already holds the index, so no step ever has to be sent to a worker.
"""

import os
import signal
from collections.abc import Callable
from contextlib import suppress


def fork(work: Callable[[], None]) -> int:
    """Runs `work` in a process group of its own, so that stopping it also stops the compilers that it started."""
    if pid := os.fork():
        with suppress(OSError):  # Both sides set the group, so that it exists whichever runs first.
            os.setpgid(pid, pid)
        return pid
    try:
        os.setpgid(0, 0)
        work()
    finally:
        os._exit(0)


def stop(pid: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    with suppress(ChildProcessError):
        os.waitpid(pid, 0)


def leave_terminal() -> None:
    """Closing the terminal must not stop this process before it has cleaned up, and it must not draw on it."""
    with suppress(ValueError):
        signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGHUP, lambda *_: None)
    nowhere = os.open(os.devnull, os.O_RDWR)
    if os.isatty(0):
        os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
