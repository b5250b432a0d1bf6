"""Cuts a stream of IR at its large constants, which each dump repeats, so that a recording can keep them once.

Blocks count from where a constant starts. So they fall alike in every dump, however the stream was chunked.
"""

import stringzilla as sz

BLOCK = 256 << 10
_SHORTEST = 1024
"""A shorter constant costs more to keep track of than to store again."""
_OPENERS = (b'"0x', b"dense<[")
_PARTIAL_OPENERS = tuple(opener[:length] for opener in _OPENERS for length in range(1, len(opener)))
_CLOSERS = b'">\n'


class CutChunk(bytes):
    """A stretch of the stream that knows where the blocks of its large constants are."""

    blocks: list[slice]


class Cutter:
    """Gives back the bytes that it is fed, but holds back a block until it is whole."""

    def __init__(self) -> None:
        self._held = b""
        """The start of a block, or of what may be an opener."""
        self._is_in_constant = False

    def cut(self, chunk: bytes) -> CutChunk:
        data = self._held + chunk
        blocks = []
        position = 0
        openers = _Openers(data)
        while self._is_in_constant or (position := openers.next_end(position)) >= 0:
            closer = sz.find_first_of(data, _CLOSERS, position, position + BLOCK) if position < len(data) else -1
            end = closer if closer >= 0 else position + BLOCK
            self._is_in_constant = closer < 0
            if end > len(data):
                break
            if end - position >= _SHORTEST:
                blocks.append(slice(position, end))
            position = end
        if not self._is_in_constant:
            position = max(blocks[-1].stop if blocks else 0, len(data) - _length_of_partial_opener(data))
        self._held = data[position:]
        whole = CutChunk(memoryview(data)[:position])
        whole.blocks = blocks
        return whole

    def rest(self) -> bytes:
        """What was held back when the stream ended."""
        return self._held


class _Openers:
    """Finds the constants of one text in order, searching it only once for each opener."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._next = {opener: sz.find(data, opener) for opener in _OPENERS}

    def next_end(self, position: int) -> int:
        """Where the first opener from `position` on ends, or -1."""
        for opener, at in self._next.items():
            if 0 <= at < position:
                self._next[opener] = sz.find(self._data, opener, position) if position < len(self._data) else -1
        return min((at + len(opener) for opener, at in self._next.items() if at >= 0), default=-1)


def _length_of_partial_opener(data: bytes) -> int:
    if not data.endswith(_PARTIAL_OPENERS):
        return 0
    return max(len(beginning) for beginning in _PARTIAL_OPENERS if data.endswith(beginning))
