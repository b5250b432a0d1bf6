"""The definition and uses of a name, found by searching the text, so that they need no diff and no wait."""

import re
from collections.abc import Iterator

NAME = re.compile(r'@"[^"]*"|[%@#!^][\w$.-]+')
_END_OF_NAME = rb"(?![\w$.-])"
_DEFINES_VALUE = re.compile(rb"(?::\w+)?(?:, %[\w$.:-]+)*\)? (?:=|in) |: ")
_MOST_CANDIDATES = 50_000


def definition(text: bytes, name: bytes, at: int) -> int | None:
    """The offset of the definition that a use at offset `at` refers to."""
    escaped = re.escape(name)
    if name.startswith(b"@"):
        pattern = rb'^ *(?:(?![\w.]*call|[\w.]*launch|[\w.]*store)[\w.]+ (?:[\w"<>*]+ )*)?(%s)%s' % (
            escaped,
            _END_OF_NAME,
        )
        found = re.search(pattern + rb'|sym_name = "(%s)"' % re.escape(name[1:]), text, re.M)
        return found.start(found.lastindex or 0) if found else None
    if name.startswith((b"#", b"!")):
        found = re.search(rb"^(?:attributes )?(%s) = " % escaped, text, re.M)
        return found.start(1) if found else None
    if name.startswith(b"%"):
        end = at + len(name)
        for _ in range(_MOST_CANDIDATES):
            if (start := text.rfind(name, 0, end)) < 0:
                break
            if _DEFINES_VALUE.match(text, start + len(name)):
                return start
            end = start
    # Blocks, and values in loops, may be used above their definition.
    function = max(0, text.rfind(b"func", 0, at), text.rfind(b"\ndefine ", 0, at))
    later = rb"\n *(%s)(?:[(:]| = )|\n(%s):" % (escaped, re.escape(name[1:]))
    found = re.compile(later).search(text, function)
    return found.start(found.lastindex or 0) if found else None


def scope(text: bytes, name: bytes, defined_at: int | None) -> tuple[int, int]:
    """Where the name means that definition: sibling regions use the same names again."""
    if defined_at is None or not name.startswith((b"%", b"^")):
        return 0, len(text)
    start = text.rfind(b"\n", 0, defined_at) + 1
    line = text[start:defined_at]
    indent = len(line) - len(line.lstrip())
    is_result = name.startswith(b"%") and line.lstrip()[:1] in (b"", b"%") and b"=" not in line
    end = text.find(b"\n%s}" % (b" " * max(0, indent - 2 * is_result)), defined_at)
    if name.startswith(b"^"):
        start = max(0, text.rfind(b"func", 0, defined_at))
    return start, end if end >= 0 else len(text)


def occurrences(text: bytes, name: bytes, start: int, end: int) -> Iterator[int]:
    return (found.start() for found in re.compile(re.escape(name) + _END_OF_NAME).finditer(text, start, end))
