"""Takes off what CI systems, test runners and web pages put around each line.

A marker line shows its own wrapper: whatever stands before and after the marker, and again on the next line.
So there is no list of sources. Unwrapping keeps every newline, so line numbers still hold.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import stringzilla as sz

_ESCAPE = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-~])")
_RETURNS_AT_END = re.compile(rb"\r+(?=\n|\Z)")
_PREFIX_PART = re.compile(rb"( *[A-Za-z]*\d\w*)|( +)|(.)", re.S)
_NO_BREAK_SPACE = "\xa0".encode()
_BYTE_ORDER_MARK = "\ufeff".encode()
_LONGEST_PREFIX = 300


class Wrapper(NamedTuple):
    prefix: bytes = b""
    """A regular expression."""
    suffix: bytes = b""


BARE = Wrapper()


def has_terminal_noise(data: bytes, start: int, end: int) -> bool:
    return bool(sz.find_first_of(data, b"\r\x1b\xc2\xef", start, end) >= 0)


def only_returns_end_lines(beginning: bytes) -> bool:
    """A progress bar has carriage returns too, but none after an opening brace."""
    return b"{\r " in beginning and b"\n" not in beginning


def without_terminal_noise(data: bytes) -> bytes:
    """Drops colours, byte-order marks and carriage returns at line ends, and makes no-break spaces plain."""
    if not has_terminal_noise(data, 0, len(data)):
        return data
    data = _ESCAPE.sub(b"", data).replace(b"\r\n", b"\n")
    return _RETURNS_AT_END.sub(b"", data).replace(_NO_BREAK_SPACE, b" ").replace(_BYTE_ORDER_MARK, b"")


def learn(lead: bytes, trail: bytes, next_line: bytes, known: Wrapper = BARE) -> Wrapper:
    """The wrapper of a marker that has `lead` before it and `trail` after it.

    A lead that the next line does not repeat is text that the marker was glued to.
    """
    suffix = b"" if re.search(rb"\w", trail) else trail.strip() or trail[:1]
    for prefix in (_generalise(lead) if len(lead) <= _LONGEST_PREFIX else b"", known.prefix):
        if prefix and re.match(prefix, lead) and re.match(prefix, next_line):
            return Wrapper(prefix, suffix)
    return Wrapper(b"", suffix)


def unwrap(data: bytes, wrapper: Wrapper) -> bytes:
    data = without_terminal_noise(data)
    if wrapper.suffix:
        data = b"\n".join([line.rstrip(b" ").removesuffix(wrapper.suffix).rstrip(b" ") for line in data.split(b"\n")])
    if wrapper.prefix:
        data = re.sub(b"\n" + wrapper.prefix, b"\n", b"\n" + data)[1:]
    return data


@lru_cache(maxsize=256)
def _generalise(lead: bytes) -> bytes:
    """A pattern for `lead` with any numbers in it. The gap at its end stays exact, as indentation follows it."""
    text = lead.rstrip(b" ")
    gap = len(lead) - len(text)
    if not text:
        return b" " * gap
    parts = (
        rb" *+\w++" if number else b" ++" if spaces else re.escape(other)
        for number, spaces, other in _PREFIX_PART.findall(text)
    )
    return b"".join(parts) + (rb"(?: {1,%d}|(?=\n|\Z))" % gap if gap else b"")
