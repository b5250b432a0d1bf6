"""Reads the text of dumps, versions and gaps from the log, through a small cache."""

import re
from collections.abc import Iterator

import stringzilla as sz

from irstep.ir.aliases import expand, read_aliases
from irstep.ir.outline import DEEPEST_OUTLINE, holds_symbols, inner_ops, llvm_functions
from irstep.log import llvm_body
from irstep.log.bodies import ir_of, skip_lines
from irstep.log.spans import Dump, Gap, Mark, Span
from irstep.log.wrappers import BARE, Wrapper, learn, unwrap, without_terminal_noise
from irstep.pipeline.versions import Version
from irstep.source.store import Store

_CACHE_BYTES = 24 << 20
_BLOCK = 4 << 20
_LONG_LINE = 4096
_TRACE_RULE = re.compile(rb"(.*?)(?:\[(?:greedy-rewriter|dialect-conversion):\d\] +)?//===-+===//(.*)\n(?=(.*))")


class Texts:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._cache: dict[int, tuple[bytes, dict[bytes, bytes]]] = {}
        self._cached_bytes = 0
        self._largest = 0
        self._tidied: tuple[Span | None, bytes] = None, b""

    def ir(self, dump: Dump) -> bytes:
        """A dump's aliases and op, without the resource blobs, which are often most of it."""
        return self._entry(dump)[0]

    def beginning(self, dump: Dump) -> bytes:
        """The first lines of the dump, without reading the rest."""
        return self._read(dump, 0, min(dump.body.op_end, _LONG_LINE))

    def resources(self, dump: Dump) -> bytes:
        return self._read(dump, dump.body.resources_start, dump.body.size)

    def shown(self, version: Version, blobs: bool = True) -> bytes:
        """The version as IR that stands by itself."""
        dump = version.dump
        if not version.is_root:
            return self.expanded(version)
        text = self.ir(dump)
        if version.patches:
            text = text[: dump.body.op_start] + self._op(version, False) + text[dump.body.op_end :]
        return text + self.resources(dump) if blobs else text

    def op(self, version: Version) -> bytes:
        """The op alone, with the aliases of its own dump left as they are."""
        return self._op(version, False)

    def expanded(self, version: Version) -> bytes:
        """The op alone, at the margin, with its aliases written out."""
        text = self._op(version, True)
        if indent := version.span.indent:
            text = text[indent:].replace(b"\n" + b" " * indent, b"\n").removeprefix(b"builtin.")
        return text

    def children(self, version: Version) -> Iterator[Version]:
        """The ops directly inside the op that passes can run on, as its own dump shows them."""
        dump, span = version.dump, version.span
        if not holds_symbols(span.op) or span.indent > 2 * DEEPEST_OUTLINE:
            return
        text = self.ir(dump)
        spans = llvm_functions(text) if dump.header.llvm else inner_ops(text, span.start, span.end, span.indent)
        for inner in spans:
            yield Version(dump, inner)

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
        start, line, wrapper = span.start, span.line, span.wrapper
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

    def _op(self, version: Version, written_out: bool) -> bytes:
        span = version.span
        text, aliases = self._entry(version.dump)
        aliases = aliases if written_out else {}
        if not version.patches:
            return expand(text[span.start : span.end], aliases)
        parts, position = [], span.start
        for hole, patch in version.patches:
            inner = self.expanded(patch)
            if text.startswith(b"builtin.", hole.start + hole.indent) and inner.startswith(b"module "):
                inner = b"builtin." + inner
            parts += [expand(text[position : hole.start], aliases), indented(inner, hole.indent)]
            position = hole.end
        return b"".join([*parts, expand(text[position : span.end], aliases)])

    def _entry(self, dump: Dump) -> tuple[bytes, dict[bytes, bytes]]:
        body = dump.body
        key = ~body.digest if body.op == llvm_body.PATCH and dump.header.when == "Before" else body.digest
        entry = self._cache.pop(key, None)
        if entry is None:
            text = self._read(dump, 0, body.resources_start)
            if body.op == llvm_body.PATCH:
                text = llvm_body.one_side(text, b"-" if dump.header.when == "Before" else b"+")
            entry = text, read_aliases(text[: body.op_start] + text[body.op_end :])
            self._cached_bytes += len(text)
            # A module that is larger than the cache must outlast the dumps of its functions.
            self._largest = max(self._largest, len(text))
            while self._cache and self._cached_bytes > _CACHE_BYTES + self._largest:
                self._cached_bytes -= len(self._cache.pop(next(iter(self._cache)))[0])
        self._cache[key] = entry
        return entry

    def _read(self, dump: Dump, start: int, end: int) -> bytes:
        if dump.held is not None:
            return dump.held[start:end]
        if start == end or dump.body.tidy:
            return self.store.read(dump.text_start + start, dump.text_start + end)
        if self._tidied[0] != dump.span:
            self._tidied = dump.span, ir_of(dump, self.store)
        return self._tidied[1][start:end]


def indented(op: bytes, indent: int) -> bytes:
    margin = b" " * indent
    return margin + op[:-1].replace(b"\n", b"\n" + margin) + b"\n" if indent else op


def _wrapper_of_trace(raw: bytes) -> Wrapper:
    """A log of traces may have no header to learn its wrapper from, but the rule above each block serves too."""
    at = raw.find(b"//===---")
    if at < 0:
        return BARE
    start = raw.rfind(b"\n", 0, at) + 1
    rule = _TRACE_RULE.match(without_terminal_noise(raw[start : at + 1024]))
    return learn(rule[1], rule[2], rule[3]) if rule and rule[1].strip() + rule[2].strip() else BARE
