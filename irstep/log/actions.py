"""Reads the file that `--log-actions-to` writes. It names each pattern that was tried, but not how it went."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_ACTION = re.compile(
    r"\[thread ([^\]]*)\] (?:(?:begins|skipping) \(.*?\) Action (?:"
    r"`pass-execution` running `(?P<pass>.*?)` on Operation `(?P<op>.*?)`(?P<target>.*)"
    r"|`apply-pattern pattern: (?P<pattern>.*)"
    r"|(?P<conversion>`?apply-conversion)"
    r")|(?P<done>completed `pass-execution`))"
)
_OP_STARTS = re.compile(r'(?:^| )\((?=%|"?[a-z_]\w*(?:\.[\w.]+|\b(?! namespace))[ ")(])')
_OP_NAME = re.compile(r'(?:%[^=]*= )?"?([\w.]+)')
_SYMBOL = re.compile(r' \("?[\w.]+(?: \w+)* @("[^"]*"|[\w$.-]+)')


class Attempt(NamedTuple):
    pattern: str
    op: str
    op_text: str


class Execution:
    def __init__(self, name: str, symbol: str) -> None:
        self.name = name
        self.symbol = symbol
        self.attempts: list[Attempt] = []
        self.converts = False


def read_actions(lines: Iterable[str]) -> Iterator[Execution]:
    """Each execution of a pass as it ends, and at last those that never did."""
    running: dict[str, list[Execution]] = {}
    for line in lines:
        if not (found := _ACTION.search(line)):
            continue
        stack = running.setdefault(found[1], [])
        if found["pass"]:
            symbol = _SYMBOL.match(found["target"])
            stack.append(Execution(found["pass"], symbol[1].strip('"') if symbol else ""))
        elif not stack:
            continue
        elif found["done"]:
            yield stack.pop()
        elif found["conversion"]:
            stack[-1].converts = True
        else:
            stack[-1].attempts.append(_attempt(found["pattern"]))
    for stack in running.values():
        yield from reversed(stack)


def _attempt(text: str) -> Attempt:
    start = _OP_STARTS.search(text)
    op_text = text[start.end() :].rstrip().removesuffix(")`") if start else ""
    op = _OP_NAME.match(op_text)
    return Attempt(text[: start.start() if start else None].strip(), op[1] if op else "", op_text)
