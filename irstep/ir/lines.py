"""A text that is looked up by line without being split, so that holding and sending it costs no more than its bytes."""

from bisect import bisect_right
from itertools import accumulate

import stringzilla as sz

_BLOCK_SIZE = 1 << 14


class Lines:
    """Lines count from 0. The text is indexed in blocks of whole lines, and a block is split when it is first read."""

    def __init__(self, text: bytes) -> None:
        self.text = text if not text or text.endswith(b"\n") else text + b"\n"
        self._block_starts = [0]
        self._first_lines = [0]
        """Of each block. Both lists have one more entry, for the end of the text."""
        self._line_offsets: dict[int, list[int]] = {}
        start = 0
        while start < len(self.text):
            end = self.text.find(b"\n", start + _BLOCK_SIZE) + 1 or len(self.text)
            self._block_starts.append(end)
            self._first_lines.append(self._first_lines[-1] + sz.count(self.text, b"\n", start, end))
            start = end

    def __len__(self) -> int:
        return self._first_lines[-1]

    def __getitem__(self, line: int) -> bytes:
        return self.text[self.offset(line) : self.offset(line + 1) - 1]

    def offset(self, line: int) -> int:
        if line >= len(self):
            return len(self.text)
        block = bisect_right(self._first_lines, line) - 1
        return self._offsets_in(block)[line - self._first_lines[block]]

    def line_at(self, offset: int) -> int:
        last_block = len(self._block_starts) - 2
        block = min(bisect_right(self._block_starts, offset) - 1, last_block)
        return self._first_lines[block] + self.text.count(b"\n", self._block_starts[block], offset)

    def _offsets_in(self, block: int) -> list[int]:
        if block not in self._line_offsets:
            start = self._block_starts[block]
            lines = self.text[start : self._block_starts[block + 1]].split(b"\n")
            self._line_offsets[block] = list(accumulate((len(line) + 1 for line in lines), initial=start))
        return self._line_offsets[block]
