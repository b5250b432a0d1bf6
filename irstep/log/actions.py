"""Reads the file that `--log-actions-to` writes. It names each pattern that was tried, but not how it went."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irstep.syntax.tokens import NAME_OR_STRING, OP_NAME, for_str, op_name

_ACTION = re.compile(
    r"\[thread (?P<thread>[^\]]*)\] (?:(?:begins|skipping) \(.*?\) Action (?:"
    r"`pass-execution` running `(?P<pass>.*?)` on Operation `(?P<op>.*?)`(?P<op_text>.*)"
    r"|`apply-pattern pattern: (?P<pattern>.*)"
    r"|(?P<conversion>`?apply-conversion)"
    r")|(?P<done>completed `pass-execution`))"
)
# The op follows the pattern's name in parentheses. The name may hold some too: `(anonymous namespace)::Fold`.
_OP_STARTS = re.compile(r'(?:^| )\((?=%|"?[a-z_]\w*(?:\.[\w.]+|\b(?! namespace))[ ")(])')
_SYMBOL = for_str(rb' \("?%s(?: \w+)* @(%s)' % (OP_NAME, NAME_OR_STRING))


class Attempt(NamedTuple):
    """One pattern, tried on one op."""

    pattern: str
    op: str
    op_text: str


class Execution:
    """One pass on one op, with the patterns that it tried."""

    def __init__(self, name: str, symbol: str, op: str = "", attempts_before: int = 0) -> None:
        self.name = name
        self.symbol = symbol
        self.op = op
        self.attempts_before = attempts_before
        """How many the compile had made when the pass began. The debug counter counts those too."""
        self.attempts: list[Attempt] = []
        self.all_attempts: list[Attempt] = []
        """With those of the passes that it ran."""
        self.converts = False
        """Whether it, or a pass that it ran, used the dialect conversion driver."""


def read_actions(lines: Iterable[str]) -> Iterator[Execution]:
    """Each execution of a pass as it ends, and at last those that never did."""
    running_by_thread: dict[str, list[Execution]] = {}
    attempts_so_far = 0
    for found in filter(None, map(_ACTION.search, lines)):
        running = running_by_thread.setdefault(found["thread"], [])
        if found["pass"]:
            running.append(Execution(found["pass"], _symbol(found["op_text"]), found["op"], attempts_so_far))
        elif not running:
            continue
        elif found["done"]:
            yield running.pop()
        elif found["conversion"]:
            for execution in running:
                execution.converts = True
        else:
            attempts_so_far += 1
            attempt = _attempt(found["pattern"])
            running[-1].attempts.append(attempt)
            for execution in running:
                execution.all_attempts.append(attempt)
    for running in running_by_thread.values():
        yield from reversed(running)


def _symbol(op_text: str) -> str:
    found = _SYMBOL.match(op_text)
    return found[1].strip('"') if found else ""


def _attempt(text: str) -> Attempt:
    op_start = _OP_STARTS.search(text)
    if not op_start:
        return Attempt(text.strip(), "", "")
    op_text = text[op_start.end() :].rstrip().removesuffix(")`")
    return Attempt(text[: op_start.start()].strip(), op_name(op_text), op_text)
