"""Reads the debug traces of MLIR's greedy, conversion and walk drivers into trees.

Indentation is never trusted, since pastes lose it, and braces do not always balance, so each closing line is
given to the kind of block that prints it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import stringzilla as sz

Kind = Literal["operation", "pattern", "fold", "driver"]
Outcome = Literal["applied", "declined", "rolled back", "folded", "erased", "legal", "illegal", "unfinished", "unknown"]

PREFIX = rb"(?:\[[^\]]*+\] (?:\w+\.\w+:\d+ )?)?"
_LINE = re.compile(
    rb"\n" + PREFIX + rb"[ \t]*+(?:"
    rb"\} -> (?P<closer>success|failure|SUCCESS|FAILURE)\b.*+"
    rb"|\* (?P<block>Pattern|Fold) .*+"
    rb"|\*\* (?P<event>.*+)"
    rb"|Processing operation ?: (?P<greedy>.*+)"
    rb"|Legalizing operation ?: (?P<conversion>.*+)"
    rb'|Trying to match "(?P<trying>.*)"'
    rb'|"[^\n"]*+" result (?P<result>[01])'
    rb"|-> matchAndRewrite (?P<verdict>\w)"
    rb"|// \*\*\* IR Dump After (?P<dump>Pattern App|Successful Fold)"
    rb"|Visiting op: (?P<visit>.*+)"
    rb"|Op matched and (?P<rewritten>rewritten)"
    rb"|The pattern rewrite (?P<gave_up>d[\w ']+ converge.*+)"
    rb")"
)
_OP = re.compile(rb"(?:'([^']*)')? ?\((0x[0-9a-fA-F]+)\)")
_PATTERN = re.compile(rb"\* Pattern (.*?) ?: '(\S*) -> ")
_EVENT = re.compile(rb"(Insert Block|Replace Value|Replace Argument|Match Failure|\w+) *(?:into )?:? ?(.*)")
_ENDS_OPERATION = ("operation was folded", "no matched", "operation marked")
_VISITED = re.compile(rb'(?:%[^=]*= )?"?([\w.]+)')
_DRIVER_PREFIXES = (b"[greedy-rewriter:1] ", b"[dialect-conversion:1] ")


class Event(NamedTuple):
    action: str
    """Insert, Replace, Modified, Erase, and a few rarer ones."""
    op: str
    address: int
    line: int


class Node:
    __slots__ = (
        "address",
        "children",
        "dump_line",
        "events",
        "in_block",
        "kind",
        "line",
        "name",
        "op",
        "outcome",
        "reason",
    )

    def __init__(self, kind: Kind, op: str, address: int, line: int, in_block: bool = True) -> None:
        self.kind = kind
        self.op = op
        self.address = address
        self.line = line
        self.in_block = in_block
        """False for what the walk driver or `pattern-application` alone tell, which have no braces."""
        self.name = ""
        self.outcome: Outcome = "unfinished"
        self.reason = ""
        self.dump_line = 0
        self.events: list[Event] = []
        self.children: list[Node] = []

    def walk(self, undone: bool = False) -> Iterator[tuple["Node", bool]]:
        """This node and all below it, each with whether a pattern around it was rolled back."""
        pending = [(self, undone)]
        while pending:
            node, undone = pending.pop()
            yield node, undone
            if node.children:
                undone = undone or node.outcome == "rolled back"
                pending += [(child, undone) for child in reversed(node.children)]

    @property
    def rewrote(self) -> bool:
        """Whether this very node changed the IR, if only until a rollback."""
        if self.kind != "operation":
            return self.outcome in ("applied", "rolled back", "folded") or bool(self.events)
        # In 2022 the greedy driver called every constant folded.
        idle_fold = not self.events and ("constant" in self.op or any(child.kind == "fold" for child in self.children))
        return self.outcome == "erased" or (self.outcome == "folded" and not idle_fold)


def is_torn(text: bytes) -> bool:
    """Whether threads wrote into each other's lines."""
    return any(sz.count(text, prefix) - sz.count(text, b"\n" + prefix) > 3 for prefix in _DRIVER_PREFIXES)


def read_trace(blocks: Iterable[tuple[int, bytes]]) -> Iterator[Node]:
    """Each outermost node, once it is complete. `blocks` are whole lines, with the number of the first."""
    reader = _Reader()
    for first_line, text in blocks:
        text = b"\n" + text
        line, counted = first_line - 1, 0
        for found in _LINE.finditer(text):
            at = found.start() + 1
            line += sz.count(text, b"\n", counted, at) if at - counted > 2000 else text.count(b"\n", counted, at)
            counted = at
            reader.take(found, line)
            if len(reader.roots) > 1:
                yield reader.roots.pop(0)
    yield from reader.roots


def _text(data: bytes | None) -> str:
    return (data or b"").decode(errors="replace")


class _Reader:
    def __init__(self) -> None:
        self.roots: list[Node] = []
        self._open: list[Node] = []
        self._last_rewrite: Node | None = None
        self._named: Node | None = None

    def take(self, found: re.Match[bytes], line: int) -> None:
        what, top = found.lastgroup or "", self._open[-1] if self._open else None
        value = found[what]
        if what == "closer":
            self._close(value, _text(found[0][found.end(what) - found.start() + 3 :]).rstrip(), line)
        elif what in ("greedy", "conversion", "visit"):
            self._begin_operation(what, value, line)
        elif what == "block":
            self._begin_block(found[0] if value == b"Pattern" else None, line)
        elif what == "trying":
            if not top or top.kind != "pattern" or top is self._named:
                top = self._begin(Node("pattern", top.op if top else "", 0, line, in_block=False))
            top.name, self._named = top.name or _text(value), top
        elif what in ("result", "verdict"):
            if top and top.kind == "pattern" and not top.in_block:
                self._end(top, "applied" if value in b"1s" else "declined")
        elif what == "event":
            for each in value.split(b"** "):  # `Replace Value` ends with no newline.
                self._note(each, line)
        elif what == "dump":
            if self._last_rewrite:
                self._last_rewrite.dump_line = self._last_rewrite.dump_line or line
        elif what == "rewritten":
            if top and not top.in_block:
                self._end(top, "applied")
        else:
            node = self._begin(Node("driver", "", 0, line, in_block=False))
            node.reason = "the rewrite " + _text(value)
            self._end(node, "illegal")

    def _begin(self, node: Node) -> Node:
        (self._open[-1].children if self._open else self.roots).append(node)
        self._open.append(node)
        return node

    def _end(self, node: Node, outcome: Outcome) -> None:
        node.outcome = outcome
        while self._open.pop() is not node:
            pass
        if outcome in ("applied", "folded") and (node.kind != "operation" or not node.children):
            self._last_rewrite = node

    def _begin_operation(self, driver: str, text: bytes, line: int) -> None:
        while self._open and self._open[-1].kind == "operation":  # Ops nest only inside a pattern or a fold.
            left = self._open.pop()
            left.outcome = left.outcome if left.in_block else "declined"
        if driver == "visit":
            op = _VISITED.match(text)
            self._begin(Node("operation", _text(op and op[1]), 0, line, in_block=False))
        else:
            op = _OP.match(text)
            self._begin(Node("operation", _text(op and op[1]), int(op[2], 16) if op else 0, line))

    def _begin_block(self, pattern_line: bytes | None, line: int) -> None:
        while self._open and self._open[-1].kind != "operation":
            self._open.pop()
        op, address = (self._open[-1].op, self._open[-1].address) if self._open else ("", 0)
        node = self._begin(Node("pattern" if pattern_line else "fold", op, address, line))
        if pattern_line and (pattern := _PATTERN.search(pattern_line)):
            node.name, node.op = _text(pattern[1]).strip(), op or _text(pattern[2])

    def _close(self, word: bytes, reason: str, line: int) -> None:
        success = word in (b"success", b"SUCCESS")
        while self._open and not self._open[-1].in_block:
            self._open.pop()
        top = self._open[-1] if self._open else None
        if reason == "pattern applied successfully":
            pattern = next((node for node in reversed(self._open[-3:]) if node.kind == "pattern"), None)
            self._end(pattern or self._begin(Node("pattern", "", -1, line)), "applied")
        elif not top:
            return
        elif top.kind == "operation" or reason.startswith(_ENDS_OPERATION) or (success and top.kind == "pattern"):
            if top.kind == "fold" and success:  # A fold in place leaves its block open.
                top.outcome = "folded"
            op = next((node for node in reversed(self._open) if node.kind == "operation"), None)
            # A pattern whose new op could not be legalized closes twice.
            if op and not (word == b"FAILURE" and reason == "pattern failed to match"):
                op.reason = reason
                self._end(op, _operation_outcome(word, reason))
        elif success:
            self._end(top, "folded")
        else:
            undone = word == b"FAILURE" and (top.children or top.events)
            if reason not in ("pattern failed to match", "unable to fold"):
                top.reason = reason
            self._end(top, "rolled back" if undone else "declined")

    def _note(self, text: bytes, line: int) -> None:
        if not (event := _EVENT.match(text)):
            return
        if self._open:
            owner = self._open[-1]
        elif self.roots and (self.roots[-1].kind == "driver" or self.roots[-1].outcome in ("folded", "erased")):
            owner = self.roots[-1]  # A fold's events come after its block.
        else:
            self._end(owner := self._begin(Node("driver", "", 0, line, in_block=False)), "applied")
        if event[1].endswith(b"Failure"):
            owner.reason = _text(event[2]).strip()
        elif op := _OP.search(event[2]):
            owner.events.append(Event(_text(event[1]), _text(op[1]), int(op[2], 16), line))


def _operation_outcome(word: bytes, reason: str) -> Outcome:
    if word == b"failure":
        return "declined"
    if word == b"FAILURE":
        return "illegal"
    if "folded" in reason:
        return "folded"
    return "erased" if "dead" in reason else "legal" if "marked" in reason else "applied"
