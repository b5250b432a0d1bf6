"""Reads the log's own lines, such as traces and diagnostics, without what a logger wrapped them in."""

import re
from collections.abc import Iterator

import stringzilla as sz

from irstep.log.bodies import skip_lines
from irstep.log.spans import Gap, Mark, Span
from irstep.log.wrappers import BARE, Wrapper, learn, unwrap, without_terminal_noise
from irstep.source.store import Store

_BLOCK = 4 << 20
_LONG_LINE = 4096
_TRACE_RULE = re.compile(rb"(.*?)(?:\[(?:greedy-rewriter|dialect-conversion):\d\] +)?//===-+===//(.*)\n(?=(.*))")


class RawText:
    """Reads stretches of a log in bounded blocks, since a trace can be gigabytes."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def from_line(self, spans: list[Span], line: int, size: int) -> bytes:
        """About `size` bytes of the span that holds `line`, from that line on, unwrapped."""
        span = max((span for span in spans if span.line <= line), default=None)
        found = b""
        for first, text in self.unwrapped(span) if span else ():
            if found or line <= first + sz.count(text, b"\n"):
                found += text[skip_lines(text, 0, len(text), max(0, line - first)) :]
            if len(found) >= size:
                break
        return found[:size]

    def at_mark(self, gap: Gap, mark: Mark) -> bytes:
        """The text from a marked line to the end of its gap, within reason."""
        end = min(max(gap.span.end, mark.offset + _LONG_LINE), mark.offset + _BLOCK // 8)
        wrapper = gap.span.wrapper
        if wrapper == BARE and gap.traced:
            wrapper = _wrapper_of_trace(self.store.read(max(gap.span.start, mark.offset - _BLOCK // 8), end))
        return unwrap(self.store.read(mark.offset, end), wrapper)

    def unwrapped(self, span: Span) -> Iterator[tuple[int, bytes]]:
        """The span's text in blocks of whole lines, each with the number of its first line."""
        start = span.start
        line = span.line
        wrapper = span.wrapper
        while start < span.end and (raw := self.store.read(start, min(span.end, start + _BLOCK))):
            while start + len(raw) < span.end and b"\n" not in raw:
                more = self.store.read(start + len(raw), min(span.end, start + 2 * len(raw)))
                if not more:
                    break
                raw += more
            if start + len(raw) < span.end:
                raw = raw[: raw.rfind(b"\n") + 1] or raw
            if wrapper == BARE:
                wrapper = _wrapper_of_trace(raw)
            yield line, unwrap(raw, wrapper)
            start += len(raw)
            if start < span.end:
                line += sz.count(raw, b"\n")


def _wrapper_of_trace(raw: bytes) -> Wrapper:
    """A log of traces may have no header to learn its wrapper from, but the rule above each block serves too."""
    at = raw.find(b"//===---")
    if at < 0:
        return BARE
    start = raw.rfind(b"\n", 0, at) + 1
    rule = _TRACE_RULE.match(without_terminal_noise(raw[start : at + 1024]))
    return learn(rule[1], rule[2], rule[3]) if rule and rule[1].strip() + rule[2].strip() else BARE
