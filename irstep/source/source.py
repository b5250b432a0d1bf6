"""Opens whatever the user named. A plain file is read in place; everything else is recorded to a temporary file."""

import errno
import os
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from irstep.errors import IrstepError
from irstep.source.store import CHUNK, Store
from irstep.source.writer import Input

DEFAULT_LIMIT = 8 << 30
ARCHIVES = (".gz", ".xz", ".bz2", ".zst")

Producer = Callable[[bool], Iterable[bytes | None]]
"""Gives the log's bytes, and None to start over. With True it goes on waiting for more where more can come."""


class Source(NamedTuple):
    name: str
    store: Store
    path: str | None = None
    """The plain file that `store` reads."""
    producer: Producer | None = None
    is_pipe: bool = False
    """A compiler writes to it, and dies if it is not read to the end."""
    limit: int = DEFAULT_LIMIT
    inputs: tuple[Input, ...] = ()
    """All that the log is read from, which nothing may overwrite."""

    def record(self) -> None:
        for chunk in self.producer(False) if self.producer else ():
            self.append(chunk)

    def append(self, chunk: bytes | None) -> None:
        if chunk is None:
            os.ftruncate(self.store.descriptor, 0)
            return
        size = self.store.size()
        rest = memoryview(chunk)[: self.limit - size]
        over_limit = len(rest) < len(chunk)
        try:
            while rest:
                written = os.pwrite(self.store.descriptor, rest, size)
                rest, size = rest[written:], size + written
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            folder = tempfile.gettempdir()
            raise IrstepError(f"recording stopped: no room in {folder}; set TMPDIR to a larger folder") from None
        if over_limit:
            raise IrstepError(f"recording stopped at the limit of {self.limit / (1 << 20):,g} MiB; see --max-size")


def open_source(names: Sequence[str], limit: int = DEFAULT_LIMIT) -> Source:
    """`names` is one log (`-` for standard input), one folder, or several .mlir files."""
    if list(names) == ["-"]:
        descriptor = os.dup(0)
        return _from_pipe("stdin", descriptor, limit)._replace(inputs=(descriptor,))
    source = _open_named(names, limit)
    # The store's descriptor still knows a plain file after it has been renamed.
    return source._replace(inputs=(*map(os.path.abspath, names), source.store.descriptor))


def _open_named(names: Sequence[str], limit: int) -> Source:
    name = names[0]
    modes = [os.stat(each).st_mode for each in names]
    if len(names) > 1 or stat.S_ISDIR(modes[0]):
        from irstep.source.folder import read_files, read_folder

        if len(names) > 1:
            return Source(f"{len(names)} files", Store.temporary(), producer=lambda _: read_files(names), limit=limit)
        return Source(name, Store.temporary(), producer=lambda live: read_folder(name, live), limit=limit)
    descriptor = os.open(name, os.O_RDONLY)
    if not stat.S_ISREG(modes[0]):
        return _from_pipe(name, descriptor, limit)
    if name.endswith(ARCHIVES):
        os.close(descriptor)
        return Source(name, Store.temporary(), producer=lambda _: _unpack(name), limit=limit)
    return Source(name, Store(descriptor), path=name)


def _from_pipe(name: str, descriptor: int, limit: int) -> Source:
    return Source(name, Store.temporary(), producer=lambda _: read_pipe(descriptor), is_pipe=True, limit=limit)


def read_pipe(descriptor: int) -> Iterator[bytes]:
    import fcntl
    from contextlib import suppress

    with suppress(AttributeError, OSError):  # Only Linux lets a pipe grow, which saves most of the system calls.
        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, CHUNK)
    while chunk := os.read(descriptor, CHUNK):
        yield chunk


def _unpack(path: str) -> Iterator[bytes]:
    from xopen import xopen

    try:
        with xopen(path, "rb", threads=0) as archive:
            while chunk := archive.read(CHUNK):
                yield chunk
    except Exception as error:  # Each compression library raises its own kind.
        raise IrstepError(f"{path} cannot be unpacked: {error}") from None
