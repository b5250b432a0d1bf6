"""The one pass over a log's bytes. It cuts them into dumps and the gaps between, the same however they are chunked."""

from typing import NamedTuple

import stringzilla as sz

from irstep.errors import IrstepError
from irstep.log.bodies import find_body
from irstep.log.headers import MARKER, Header, HeaderLine, parse_header
from irstep.log.llvm_body import FUNCTION
from irstep.log.marks import find_marks, has_trace
from irstep.log.spans import MACHINE_FUNCTION, Body, Dump, Gap, Mark, Span
from irstep.log.wrappers import BARE, Wrapper, learn, unwrap, without_terminal_noise

LARGEST_DUMP = 2 << 30
_WORTH_MEASURING_EARLY = 16 << 20
"""Below this, waiting for the next header costs less than tidying a dump that may be half there."""
_LONGEST_HEADER = 1 << 16
_MOST_BODIES_REMEMBERED = 4096


class _Opening(NamedTuple):
    """A header in the buffer. `start` is past any text that it was glued to."""

    header: Header
    wrapper: Wrapper
    start: int
    text_start: int


class Scanner:
    def __init__(self) -> None:
        self.size = 0
        self.gap = Gap(Span(0, 0, 1))
        """What follows the last complete dump."""
        self._found: list[tuple[Gap, Dump]] = []
        self._buffer = b""
        self._chunks: list[bytes] = []
        self._offset = 0
        self._line = 1
        self._wrapper = BARE
        self._is_untidy = False
        self._opening: _Opening | None = None
        self._provisional: Dump | None = None
        self._unfinished: Dump | None = None
        self._seen: dict[int, Body] = {}

    @property
    def being_written(self) -> Dump | None:
        """The dump that the bytes so far end inside of, as of the last `settle`."""
        return self._unfinished

    def feed(self, chunk: bytes) -> list[tuple[Gap, Dump]]:
        """Each new dump, with the gap before it."""
        self._chunks.append(chunk)
        self.size += len(chunk)
        # Waiting until the buffer has doubled keeps a huge dump from being searched again for every chunk.
        if self.size - self._offset < 2 * len(self._buffer):
            return []
        return self._advance(settling=False, ended=False)

    def settle(self) -> list[tuple[Gap, Dump]]:
        """For a pause in the input: also gives a dump whose op has closed, though aliases or blobs may follow."""
        return self._advance(settling=True, ended=False)

    def finish(self) -> list[tuple[Gap, Dump]]:
        return self._advance(settling=True, ended=True)

    def _advance(self, settling: bool, ended: bool) -> list[tuple[Gap, Dump]]:
        data = b"".join([self._buffer, *self._chunks]) if self._buffer else b"".join(self._chunks)
        self._chunks.clear()
        limit = len(data) if ended else data.rfind(b"\n") + 1
        position, opening = 0, self._opening
        if not opening:
            opening, end = self._next_header(data, 0, limit, ended)
            position = self._take_gap(data, 0, end, opening)
        while opening:
            self._wrapper = opening.wrapper
            following, end = self._next_header(data, opening.text_start, limit, ended)
            stop = self._take_dump(data, opening, end, complete=bool(following) or ended, settling=settling)
            if stop is None:
                break
            position, opening = self._take_gap(data, stop, end, following), following
        self._opening = opening and opening._replace(start=0, text_start=opening.text_start - position)
        self._buffer, self._offset = data[position:], self._offset + position
        if len(self._buffer) > LARGEST_DUMP:
            raise IrstepError(f"the dump or line at line {self._line} is over the limit of {LARGEST_DUMP >> 30} GiB")
        found, self._found = self._found, []
        return found

    def _next_header(self, data: bytes, start: int, limit: int, ended: bool) -> tuple[_Opening | None, int]:
        """The next header, and where the text before it ends."""
        while start < limit and (at := sz.find(data, MARKER, start, limit)) >= 0:
            line_start = max(data.rfind(b"\n", start, at) + 1 or start, at - _LONGEST_HEADER)
            start = data.find(b"\n", at, limit) + 1 or limit
            line = data[line_start : min(start, at + _LONGEST_HEADER)].rstrip(b"\n")
            if not (parsed := parse_header(line)):
                continue
            if not parsed.lead and not parsed.trail:
                return _Opening(parsed.header, BARE, line_start, start), line_start
            if start == limit and not ended:
                return None, data.rfind(b"\n", 0, at) + 1  # Only the next line tells a wrapper from glued text.
            opening = self._decorated(parsed, line, line_start, data, start, limit)
            return opening, opening.start
        return None, limit

    def _decorated(self, parsed: HeaderLine, line: bytes, start: int, data: bytes, end: int, limit: int) -> _Opening:
        header, lead, trail = parsed
        next_line = without_terminal_noise(data[end : min(limit, end + 1024)].partition(b"\n")[0])
        wrapper = learn(lead, trail, next_line, self._wrapper)
        trail = unwrap(trail, Wrapper(suffix=wrapper.suffix)).strip()
        if trail and (glued_at := line.rfind(trail)) >= 0:
            end = start + glued_at
        if line.startswith(lead) and unwrap(lead, wrapper).strip():
            start += len(lead)
        return _Opening(header, wrapper, start, end)

    def _take_dump(self, data: bytes, opening: _Opening, end: int, complete: bool, settling: bool) -> int | None:
        """Where the dump ends, or None while more of it may come."""
        header, wrapper, start, text_start = opening
        if len(self._seen) > _MOST_BODIES_REMEMBERED:
            self._seen.clear()
        if self._is_untidy and not (complete or settling) and end - text_start < _WORTH_MEASURING_EARLY:
            return None
        body, stop, followed = find_body(data, text_start, end, header, wrapper, self._seen, not complete)
        complete, self._is_untidy = complete or followed, not body.tidy
        if not complete and not settling:
            return None
        span = Span(self._offset + start, self._offset + stop, self._line, wrapper)
        dump = Dump(header, span, self._offset + text_start, body)
        if self._provisional:
            if complete or body.closed:
                self._provisional.span, self._provisional.body = span, body
        elif complete or (body.closed and not (header.llvm and _may_grow(header, body))):
            self._found.append((self.gap, dump))
            self._provisional, self._unfinished = dump, None
        else:
            self._unfinished = dump
        if self._provisional:
            line = self._line + sz.count(data, b"\n", start, stop)
            self.gap = Gap(Span(span.end, span.end, line, wrapper))
        if not complete:
            return None
        if not body.tidy:
            self._mark(data, text_start, stop, self._line + data.count(b"\n", start, text_start), wrapper)
        self._provisional, self._line = None, self.gap.span.line
        return stop

    def _take_gap(self, data: bytes, start: int, end: int, following: _Opening | None) -> int:
        gap = self.gap
        if end - start > 2:
            self._mark(data, start, end, self._line, self._wrapper)
            gap.traced = gap.traced or has_trace(data, start, end, self._wrapper)
            self._line += sz.count(data, b"\n", start, end)
        else:
            self._line += data.count(b"\n", start, end)
        wrapper = following.wrapper if following and not gap.span.start else gap.span.wrapper
        gap.span = Span(gap.span.start, self._offset + end, gap.span.line, wrapper)
        return end

    def _mark(self, data: bytes, start: int, end: int, line: int, wrapper: Wrapper) -> None:
        for at, kind in find_marks(data, start, end, wrapper):
            line, start = line + sz.count(data, b"\n", start, at), at
            self.gap.marks.append(Mark(kind, self._offset + at, line))


def _may_grow(header: Header, body: Body) -> bool:
    """An LLVM dump of anything but one function has no last line, so only what follows shows that it is whole."""
    return body.op not in (FUNCTION, MACHINE_FUNCTION) or ", " in header.unit
