"""A text that is looked up by line without being split, so that holding and sending it costs no more than its bytes."""

from bisect import bisect_right
from itertools import accumulate

import stringzilla as sz

_BLOCK = 1 << 14


class Lines:
    def __init__(self, text: bytes) -> None:
        self.text = text if not text or text.endswith(b"\n") else text + b"\n"
        self._starts, self._firsts = [0], [0]
        while (start := self._starts[-1]) < len(self.text):
            end = self.text.find(b"\n", start + _BLOCK) + 1 or len(self.text)
            self._starts.append(end)
            self._firsts.append(self._firsts[-1] + sz.count(self.text, b"\n", start, end))
        self._offsets: dict[int, list[int]] = {}

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, line: int) -> bytes:
        return self.text[self.offset(line) : self.offset(line + 1) - 1]

    def offset(self, line: int) -> int:
        if line >= len(self):
            return len(self.text)
        block = bisect_right(self._firsts, line) - 1
        return self._offsets_in(block)[line - self._firsts[block]]

    def line_at(self, offset: int) -> int:
        block = min(bisect_right(self._starts, offset), len(self._starts) - 1) - 1
        return self._firsts[block] + self.text.count(b"\n", self._starts[block], offset)

    def _offsets_in(self, block: int) -> list[int]:
        if block not in self._offsets:
            start = self._starts[block]
            lines = self.text[start : self._starts[block + 1]].split(b"\n")
            self._offsets[block] = list(accumulate((len(line) + 1 for line in lines), initial=start))
        return self._offsets[block]
