"""A store that keeps each block of a large constant once. Its readers see every byte that was appended.

One process appends while others read. It has two files, which only grow: the bytes, and a table of the repeats that
were left out of them. A repeat is entered before any later byte is written, and counts once all earlier bytes are.
So what a reader sees is a true beginning.
"""

import os
import struct
from bisect import bisect_right
from operator import attrgetter
from typing import NamedTuple

from xxhash import xxh3_128_intdigest

from irstep.source.constants import CutChunk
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
        last = self._repeats[bisect_right(self._repeats, stored, key=attrgetter("left_out_at")) - 1]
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
        if not isinstance(chunk, CutChunk) or not chunk.blocks:
            return super().append(chunk, room)
        rows, kept = self._leave_out_repeats(chunk)
        return self._table.append(rows, room) and super().append(kept, room - len(rows))

    def clear(self) -> None:
        super().clear()
        self._table.clear()
        self._stored_at.clear()
        self._generation += 1

    def close(self) -> None:
        super().close()
        self._table.close()

    def _leave_out_repeats(self, chunk: CutChunk) -> tuple[bytes, bytes]:
        """The new rows of the table, and the bytes to store."""
        data = memoryview(chunk)
        start_in_log = self.size()
        start_in_file = super().size()
        rows = []
        kept = []
        kept_from = left_out = 0
        for block in chunk.blocks:
            position = start_in_file + block.start - left_out
            stored_at = self._stored_at.setdefault(xxh3_128_intdigest(data[block]), position)
            if stored_at == position:
                continue
            length = block.stop - block.start
            rows.append(_ROW.pack(start_in_log + block.start, length, position, stored_at, self._generation))
            kept.append(data[kept_from : block.start])
            kept_from = block.stop
            left_out += length
        return b"".join(rows), b"".join([*kept, data[kept_from:]])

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
