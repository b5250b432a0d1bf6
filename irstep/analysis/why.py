"""Explains a failure: where its op came from, and what the trace and the stray output say."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from irstep.analysis.failures import Failure, find_failures
from irstep.analysis.origins import Origin, origin_of, user_in_dump
from irstep.analysis.patterns import trace_of
from irstep.log.diagnostics import op_name_in
from irstep.log.trace import PREFIX, Event, Node
from irstep.pipeline.log import Log

_ROUTINE = re.compile(
    PREFIX + rb"""\s*(?:$|[%}^#"*]|//|\[|ImplicitTypeID|Load new dialect|Trying to match|\w+ing operation|-> match)"""
)
_MOST_EXPLAINED = 25
_STRAY_LINES = 4


class Explanation(NamedTuple):
    failure: Failure
    origin: Origin | None = None
    user: Origin | None = None
    """What keeps a cast alive."""
    chain: tuple[Node, ...] = ()
    """From the op that could not be legalized down to the deepest cause."""
    last_rewrite: Node | None = None
    replaced_twice: tuple[Event, ...] = ()
    stray: tuple[tuple[int, str], ...] = ()


def outcome_of(failures: list[Failure]) -> str:
    return "crashed" if any(failure.crash for failure in failures) else "failed" if failures else "ok"


def explain_all(log: Log) -> Iterator[Explanation]:
    """Past the first few, failures are listed but their ops are not traced back: they tend to repeat."""
    for index, failure in enumerate(find_failures(log)):
        yield explain(log, failure) if index < _MOST_EXPLAINED else Explanation(failure)


def explain(log: Log, failure: Failure) -> Explanation:
    roots = [root for root in trace_of(log, failure.step or failure.shown_in) if _tells(root, failure.line)]
    result = Explanation(failure, stray=_stray(log, failure))
    if failure.crash:
        rewrites = [node for root in roots for node, _ in root.walk() if node.rewrote]
        return result._replace(last_rewrite=rewrites[-1] if rewrites else None, replaced_twice=_twice(rewrites))
    error = next((error for error in failure.errors if error.op), None)
    if not error or not error.op:
        return result
    origin = origin_of(log, failure, roots, error.op, error.op_text, error.head.place)
    user_text = error.note("see existing live user")
    if not user_text and "conversion_cast" in error.op and origin.found_at:
        user = user_in_dump(log, origin.found_at)
    else:
        name = op_name_in(user_text)
        user = origin_of(log, failure, roots, name, user_text, "") if name else None
    fatal = [root for root in roots if root.outcome == "illegal" and root.op == error.op]
    return result._replace(origin=origin, user=user, chain=_chain(fatal[-1]) if fatal else ())


def _tells(root: Node, before_line: int) -> bool:
    return root.line < before_line and (root.outcome not in ("declined", "legal"))


def _chain(root: Node) -> tuple[Node, ...]:
    """Follows the pattern that got furthest: the one whose own new op could not be legalized."""
    deepest: tuple[Node, ...] = ()
    pending: list[tuple[Node, ...]] = [(root,)]
    while pending:
        path = pending.pop()
        deepest = max(deepest, path, key=len)
        pending += [
            (*path, pattern, op)
            for pattern in path[-1].children
            if pattern.outcome == "rolled back"
            for op in pattern.children
            if op.outcome == "illegal"
        ]
    return deepest


def _twice(rewrites: list[Node]) -> tuple[Event, ...]:
    for node in reversed(rewrites):
        replaced = [event for event in node.events if event.action == "Replace"]
        counts = Counter(event.address for event in replaced)
        if twice := tuple(event for event in replaced if counts[event.address] > 1):
            return twice
    return ()


def _stray(log: Log, failure: Failure) -> tuple[tuple[int, str], ...]:
    """The last prints before the message, which are often the pass's own account of it."""
    spans = [gap.span for gap in failure.shown_in.gaps if gap.span.line < failure.line]
    if not spans:
        return ()
    first = max(spans[-1].line, failure.line - 30)
    lines = log.texts.from_line(spans, first, 1 << 20).split(b"\n")[: failure.line - first]
    after_trace = max((index + 1 for index, line in enumerate(lines) if b"//===---" in line), default=0)
    kept = [
        (number, line.rpartition(b"\r")[2].decode(errors="replace"))
        for number, line in enumerate(lines[after_trace:], first + after_trace)
        if not line.startswith(b"  ") and (not _ROUTINE.match(line) or re.match(rb"\[[A-Z]", line))
    ]
    return tuple(kept[-_STRAY_LINES:])
