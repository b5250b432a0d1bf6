"""Runs a shell command on a real pseudo-terminal, as a person's terminal would."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

import pyte

ESCAPES = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]")
END_OF_FRAME = b"\x1b[?2026l"


class Terminal:
    def __init__(self, command, columns=160, rows=45, **environment):
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, "TERM": "xterm-256color", "LANG": "C.UTF-8", **environment}
        for name in ("TMUX", "COLUMNS", "LINES"):
            environment.pop(name, None)
        self.started = time.perf_counter()
        self.pid, self.descriptor = pty.fork()
        if not self.pid:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
            os.execvpe("bash", ["bash", "-c", command], environment)
        self.output = bytearray()
        self._screen = pyte.Screen(columns, rows)
        self._stream, self._fed = pyte.ByteStream(self._screen), 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.hang_up()
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        with suppress(ChildProcessError):
            os.waitpid(self.pid, 0)

    def hang_up(self):
        if self.descriptor is not None:
            os.close(self.descriptor)
            self.descriptor = None

    def send(self, keys):
        os.write(self.descriptor, keys.encode())

    def read(self, seconds):
        """Whether anything came."""
        if not select.select([self.descriptor], [], [], seconds)[0]:
            return False
        try:
            data = os.read(self.descriptor, 1 << 18)
        except OSError:
            time.sleep(min(seconds, 0.05))
            return False
        if b"\x1b[?2026$p" in data:  # Says that it has synchronised output, so that the end of each frame is marked.
            self.send("\x1b[?2026;2$y")
        self.output += data
        return True

    def screen(self):
        self._stream.feed(re.sub(rb"\x1b\[[<>=][0-9;]*u|\x1b\[\?\d+\$p", b"", bytes(self.output[self._fed :])))
        self._fed = len(self.output)
        return "\n".join(self._screen.display)

    def shows(self, *texts, gone=None, seconds=60):
        deadline = time.monotonic() + seconds
        while not (all(text in self.screen() for text in texts) and not (gone and gone in self.screen())):
            assert time.monotonic() < deadline, f"never showed {texts} without {gone!r}:\n{self.screen()}"
            self.read(0.05)

    def prints(self, pattern, since=0, seconds=120):
        """When the output matched. It does not emulate the screen, so it is quick enough to time with."""
        deadline = time.monotonic() + seconds
        while not re.search(pattern.encode(), ESCAPES.sub(b"", self.output[since:])):
            assert time.monotonic() < deadline, f"never printed {pattern!r}:\n{self.screen()}"
            self.read(0.5)
        return time.perf_counter()

    def rest(self, seconds):
        """Until nothing has been drawn for that long."""
        while self.read(seconds):
            pass
