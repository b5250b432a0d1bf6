"""The recorder's end of a piece: gives its dumps and messages in the order in which they were printed.

MLIR does not buffer standard error, so each token of a dump is a system call. `--mlir-print-ir-tree-dir` is over ten
times as fast. Left alone, its files lose their order and overwrite each other. So each is taken away as it is created,
while the compiler is paused.
"""

import json
import os
import re
import shutil
import socket
import struct
from collections.abc import Iterable, Iterator
from multiprocessing.connection import wait
from pathlib import Path

from irstep.launch.brake import Brake, can_brake
from irstep.launch.inside.piece import BUFFER, DUMPS, MESSAGES, Announcement, Reply
from irstep.source.dump_tree import compiles_in
from irstep.source.store import CHUNK, Store

_SECONDS_BETWEEN_READS = 0.02
_LONGEST_NAME_IN_A_PATH = 200
_LONG_SYMBOL = re.compile(rb'@(?:[\w$.-]{%d}|"[^"\n]{%d})' % (_LONGEST_NAME_IN_A_PATH, _LONGEST_NAME_IN_A_PATH))
_DUMP_NOT_WRITTEN = re.compile(rb"Error (?:while creating directory|opening output file) .*/%s/.*" % DUMPS.encode())
_CREDENTIALS = struct.Struct("3i")


class _Growing:
    """A file that is read once, while it is written. It has no name any more."""

    def __init__(self, path: Path) -> None:
        self.file = Store(os.open(path, os.O_RDONLY))
        self._position = 0
        path.unlink()

    def up_to(self, end: int) -> Iterator[bytes]:
        while self._position < end and (chunk := self._read(self._position, min(end, self._position + CHUNK))):
            self._position += len(chunk)
            yield chunk

    def so_far(self) -> Iterator[bytes]:
        return self.up_to(self.file.size())

    def status(self) -> os.stat_result:
        return os.fstat(self.file.descriptor)

    def _read(self, start: int, end: int) -> bytes:
        return self.file.original(start, end)


class _Buffer(_Growing):
    """It has its whole size from the start, and holds zeros where nothing was printed yet."""

    def _read(self, start: int, end: int) -> bytes:
        if super()._read(start, start + 1) == b"\0":
            return b""
        return super()._read(start, end).partition(b"\0")[0]


class Piece:
    """One start of a compiler, or one run of a pass manager. It waits for `reply`."""

    def __init__(self, connection: socket.socket, announced: Announcement, number: int) -> None:
        self.announced = announced
        self.number = number
        self.status: int | None = None
        """None if its process died without telling."""
        self.lost_dump = ""
        """The compiler's complaint, if it could not write a dump."""
        self.input = Store(os.open(announced.input, os.O_RDONLY)) if announced.input else None
        self._connection = connection
        self._folder = Path(announced.folder)
        self._brake: Brake | None = None
        self._dump: _Growing | None = None
        self._to_folder = announced.can_dump_to_folder and can_brake() and not self._has_long_symbol()
        if self._to_folder:
            shutil.rmtree(self._folder / DUMPS, ignore_errors=True)
            (self._folder / DUMPS).mkdir()
            self._brake = self._new_brake()
            self._brake.pause_at_each_file_in(self._folder / DUMPS)
        elif announced.can_buffer and can_brake():
            self._dump = _Buffer(self._folder / BUFFER)
            self._brake = self._new_brake()
            self._brake.pause_at_each_write_to(self._folder / MESSAGES)
        self._messages = _Growing(self._folder / MESSAGES)

    def reply(self, *, leave_out_blobs: bool) -> None:
        reply = Reply(self.number, self._to_folder, leave_out_blobs, buffer=bool(self._dump))
        self._connection.sendall(json.dumps(reply).encode() + b"\n")

    @property
    def channels(self) -> list[socket.socket | int]:
        return [self._connection, self._brake.fileno()] if self._brake else [self._connection]

    def has_begun(self) -> bool:
        """Until its first dump, a compiler may be waiting for the output of another, which must get its turn."""
        if self._dump or wait(self.channels, 0):
            return True
        messages = self._messages.file
        return b"IR Dump" in messages.original(0, CHUNK) or messages.size() > CHUNK

    def text(self) -> Iterator[bytes]:
        """Ends when the piece does."""
        has_ended = False
        while not has_ended:
            ready = wait(self.channels, _SECONDS_BETWEEN_READS)
            has_ended = self._connection in ready
            yield from self._new_text(is_idle=not ready)
        yield from self._new_text(is_idle=False)
        said = self._connection.recv(16)
        self.status = int(said) if said else None

    def close(self) -> None:
        if self._brake:
            self._brake.close()
        self._connection.close()

    def _new_text(self, *, is_idle: bool) -> Iterator[bytes]:
        """No message is printed in the middle of a dump. So the messages so far all follow the dump so far."""
        brake = self._brake
        is_stuck = brake and is_idle and brake.is_paused()
        causes = brake.causes() if brake else []
        messages = self._messages.status()
        dump = self._dump
        missed: list[_Growing] = []
        if brake and self._to_folder:
            if new := list(self._take_new_files(brake, causes)):
                *missed, self._dump = new
            if causes or is_stuck:
                brake.release()  # Its next dump is another file, so it need not wait for the reading.
        if dump:
            yield from dump.so_far()
        if brake and not self._to_folder and (causes or is_stuck):
            brake.release()
        while missed and missed[0].status().st_mtime_ns < messages.st_mtime_ns:
            yield from missed.pop(0).so_far()
        yield from self._messages_up_to(messages.st_size)
        for dump in missed:
            yield from dump.so_far()

    def _messages_up_to(self, end: int) -> Iterator[bytes]:
        for chunk in self._messages.up_to(end):
            if self._to_folder and (complaint := _DUMP_NOT_WRITTEN.search(chunk)):
                self.lost_dump = complaint[0].decode(errors="replace")
            yield chunk

    def _take_new_files(self, brake: Brake, created: list[Path]) -> Iterator[_Growing]:
        """Usually one. But anyone may let the compiler go on, as `fg` does, and then it runs ahead."""
        for path in created:
            if path.is_dir():
                yield from map(_Growing, self._in_order(_watch_and_list(path, brake)))
            elif path.exists():  # If not, it was taken with its folder.
                yield _Growing(path)

    def _in_order(self, files: Iterable[Path]) -> list[Path]:
        top = self._folder / DUMPS
        times = {file.relative_to(top): file.stat().st_mtime_ns for file in files}
        return [top / path for paths in compiles_in(times) for path in paths]

    def _new_brake(self) -> Brake:
        """The kernel says who is calling. A process in a sandbox knows itself by another number."""
        credentials = self._connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
        pid = _CREDENTIALS.unpack(credentials)[0]
        is_its_thread = os.path.exists(f"/proc/{pid}/task/{self.announced.thread}")
        return Brake(pid, self.announced.thread if is_its_thread else pid)

    def _has_long_symbol(self) -> bool:
        """The folder of an op is named after its symbol, and a mangled name can be too long for that."""
        return self.input is not None and any(map(_LONG_SYMBOL.search, self.input.original_chunks()))


def _watch_and_list(folder: Path, brake: Brake) -> Iterator[Path]:
    """The files that are already in a new folder. It is watched first, so that none can slip in between."""
    brake.pause_at_each_file_in(folder)
    for path in list(folder.iterdir()):
        yield from _watch_and_list(path, brake) if path.is_dir() else [path]
