"""A file that is read by offset. Never mapped: a rerun may truncate it, and that kills a process that maps it."""

import os
import tempfile
from collections.abc import Iterator

from irstep.errors import IrstepError

CHUNK = 1 << 20


class Store:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.lines_end_in_returns = False

    @classmethod
    def temporary(cls) -> "Store":
        """A private file with no name, so that nothing is left behind however irstep ends."""
        with tempfile.TemporaryFile(prefix="irstep-") as file:
            return cls(os.dup(file.fileno()))

    def size(self) -> int:
        return os.fstat(self.descriptor).st_size

    def read(self, start: int, end: int) -> bytes:
        return self.with_newlines(os.pread(self.descriptor, max(0, end - start), start))

    def with_newlines(self, data: bytes) -> bytes:
        return data.replace(b"\r", b"\n") if self.lines_end_in_returns else data

    def chunks(self, start: int = 0) -> Iterator[bytes]:
        while chunk := self.read(start, start + CHUNK):
            start += len(chunk)
            yield chunk

    def original_chunks(self) -> Iterator[bytes]:
        """The bytes as they were written, carriage returns included."""
        start = 0
        while chunk := os.pread(self.descriptor, CHUNK, start):
            start += len(chunk)
            yield chunk

    def save(self, path: str | os.PathLike[str], overwrite: bool) -> None:
        if os.path.exists(path) and os.path.samestat(os.stat(path), os.fstat(self.descriptor)):
            raise IrstepError(f"{path} is the log itself")
        with open(path, "wb" if overwrite else "xb") as file:
            file.writelines(self.chunks())

    def __del__(self) -> None:
        os.close(self.descriptor)
