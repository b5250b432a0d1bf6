"""Reads an error, warning or remark with its notes, and the op that it is about."""

import re
from typing import NamedTuple

from irstep.log.marks import CRASH, DIAGNOSTIC, match_outside_quotes
from irstep.log.mlir_body import op_identity, opens_region

_PLACE_IN_MESSAGE = re.compile(r'("[^"]*":\d+:\d+|loc\(.*?\)+): ')
_OP_IN_MESSAGE = re.compile(r"(?:^|operation |op )'([a-z_]\w*\.[\w.$]+)'")
_OP_TEXT = re.compile(r'(?:%[^=]*= )?"?([a-z_]\w*\.[\w.$]+)')
_ENDS_DIAGNOSTIC = re.compile(rb".*(?:IR Dump|//===---|Traceback \(|===------)|\[[^\]]*:\d+")
_CARET = re.compile(rb" *(?:\d* *\| *)?\^[~ ]*$")
_MOST_LINES = 400


class Message(NamedTuple):
    severity: str
    place: str
    message: str
    line: int
    op_text: str = ""
    """The op that the message ends with or that stands under it; for an op with regions, its first and last line."""

    @property
    def gist(self) -> str:
        """The message without the whole op that newer ones end with."""
        return (
            self.message.partition(self.op_text.partition(" ... ")[0])[0].rstrip(": ") if self.op_text else self.message
        )


class Diagnostic(NamedTuple):
    head: Message
    notes: tuple[Message, ...]
    source: str
    """The quoted line of the input, which need not be the op at fault."""

    @property
    def op_text(self) -> str:
        return self.note("see current operation") or self.head.op_text

    @property
    def op(self) -> str | None:
        found = _OP_TEXT.match(self.op_text) or _OP_IN_MESSAGE.search(self.head.message)
        return found[1] if found else None

    def note(self, beginning: str) -> str:
        return next((note.op_text for note in self.notes if note.message.startswith(beginning)), "")


def op_name_in(op_text: str) -> str | None:
    found = _OP_TEXT.match(op_text)
    return found[1] if found else None


def read_diagnostic(text: bytes, line: int) -> Diagnostic | None:
    """`text` starts at the diagnostic's line."""
    lines = text.split(b"\n")
    messages: list[Message] = []
    source, index, quiet = "", 0, 0
    while index < len(lines) and quiet < 3 and len(messages) < _MOST_LINES:
        current = lines[index].rpartition(b"\r")[2]
        found = match_outside_quotes(DIAGNOSTIC, current)
        if found and (found["severity"] == b"note") == bool(messages):
            message, index = _read_message(found, lines, index, line)
            messages.append(message)
            quiet = 0
            continue
        if found or not messages or _ENDS_DIAGNOSTIC.match(current) or CRASH.search(current):
            break
        if _CARET.match(current) and len(messages) == 1:
            source = lines[index - 1].strip().decode(errors="replace")
        index, quiet = index + 1, quiet + 1
    return Diagnostic(messages[0], tuple(messages[1:]), source) if messages else None


def _read_message(found: re.Match[bytes], lines: list[bytes], index: int, first_line: int) -> tuple[Message, int]:
    place, message = ((found[part] or b"").decode(errors="replace").strip() for part in ("place", "message"))
    if inner := _PLACE_IN_MESSAGE.match(message):  # The Python bindings put the place after the severity.
        place, message = inner[1], message[inner.end() :]
    tail = re.search(r': +((?:%[^=]*= |"[\w.]+"\(|[a-z_]\w*\.[\w.]+ [%@]).*)', message)
    op, end = tail[1].encode() if tail else b"", index + 1
    if not op and message.endswith(":") and end < len(lines) and op_identity(lines[end].strip() + b"\n", 0, 1 << 30):
        op, end = lines[end].strip(), end + 1
    depth = int(opens_region(op))
    while depth and end < len(lines):
        inner_line, end = lines[end].strip(), end + 1
        depth += opens_region(inner_line) - inner_line.startswith(b"}")
        op += b"" if depth else b" ... " + inner_line
    severity = found["severity"].decode()
    return Message(severity, place, message, first_line + index, op.decode(errors="replace")), end
