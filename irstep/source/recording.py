"""A store that keeps each block of a large constant once. Its readers see every byte that was appended.

One process appends while others read. It has two files, which only grow: the bytes, and a table of the repeats that
were left out of them. A repeat is entered before any later byte is written, so what a reader sees is a true beginning.
"""

import os
import struct
from bisect import bisect_right
from operator import attrgetter
from typing import NamedTuple

from xxhash import xxh3_128_intdigest

from irstep.source.constants import Block
from irstep.source.store import Store, temporary_descriptor

_ROW = struct.Struct("5Q")


class _Repeat(NamedTuple):
    """A block that was left out. `start` is an offset in the log; `left_out_at` and `stored_at` are in the file."""

    start: int
    length: int
    left_out_at: int
    stored_at: int
    generation: int
    """Counts the times that the store was cleared, so that a reader can tell that its copy of the table is stale."""

    @property
    def end(self) -> int:
        return self.start + self.length


_NO_REPEAT = _Repeat(0, 0, 0, 0, 0)


class Recording(Store):
    """A store that keeps each block of a large constant once, and reads back as the original bytes."""

    def __init__(self) -> None:
        super().__init__(temporary_descriptor())
        self._table = Store.temporary()
        self._repeats = [_NO_REPEAT]
        self._stored_at: dict[int, int] = {}
        """By a block's digest. Only the appending process has it."""
        self._generation = 0

    def size(self) -> int:
        stored = super().size()  # Before the table, which then has each repeat up to there.
        self._read_table()
        last = self._repeats[-1]
        return last.end + max(0, stored - last.left_out_at)

    def stored_size(self) -> int:
        return super().size() + self._table.size()

    def original(self, start: int, end: int) -> bytes:
        end = min(end, self.size())
        repeats = self._repeats
        index = bisect_right(repeats, start, key=attrgetter("start")) - 1
        parts = []
        while start < end:
            repeat = repeats[index]
            index += 1
            if start < repeat.end:
                stop = min(end, repeat.end)
                parts.append(os.pread(self.descriptor, stop - start, repeat.stored_at + start - repeat.start))
                start = stop
            stop = min(end, repeats[index].start) if index < len(repeats) else end
            if start < stop:
                parts.append(os.pread(self.descriptor, stop - start, repeat.left_out_at + start - repeat.end))
                start = stop
        return b"".join(parts)

    def append(self, chunk: bytes, room: int) -> bool:
        if not isinstance(chunk, Block):
            return super().append(chunk, room)
        digest = xxh3_128_intdigest(chunk)
        position = super().size()
        stored_at = self._stored_at.get(digest)
        if stored_at is None:
            if not super().append(chunk, room):
                return False
            self._stored_at[digest] = position
            return True
        row = _ROW.pack(*_Repeat(self.size(), len(chunk), position, stored_at, self._generation))
        return self._table.append(row, room)

    def clear(self) -> None:
        super().clear()
        self._table.clear()
        self._stored_at.clear()
        self._generation += 1

    def close(self) -> None:
        super().close()
        self._table.close()

    def _read_table(self) -> None:
        """Reads on from the last known row, which is read again to see that it still stands."""
        known = len(self._repeats) - 1
        first = max(0, known - 1)
        whole_rows = self._table.size() // _ROW.size
        text = self._table.original(first * _ROW.size, whole_rows * _ROW.size)
        rows = [_Repeat(*row) for row in _ROW.iter_unpack(text)]
        if known and rows[:1] != [self._repeats[known]]:
            self._repeats = [_NO_REPEAT]
            self._read_table()
        else:
            self._repeats[first + 1 : first + 1 + len(rows)] = rows
