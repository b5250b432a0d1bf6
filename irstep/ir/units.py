"""Finds a function, or another op that passes run on, in the text of a larger op."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from irstep.ir.aliases import expand, on_one_line, read_aliases
from irstep.ir.outline import DEEPEST_OUTLINE, OpSpan, holds_symbols, inner_ops, llvm_functions, op_bounds
from irstep.log.bodies import skip_lines
from irstep.log.mlir_body import op_identity
from irstep.syntax.language import MLIR, Language

_VALUE_OR_MARGIN = re.compile(rb"%[\w$.-]+|^ +", re.M)
_SYMBOL = re.compile(rb"@[\w$.-]+")


class Unit(NamedTuple):
    """An op cut out of a text, with its aliases written out."""

    op: str
    symbol: str
    text: bytes
    first_line: int
    """Where it starts in the text that it was cut from, counted from 0."""


def alias_table(text: bytes) -> dict[bytes, bytes]:
    start, end = op_bounds(text)
    return read_aliases(text[:start] + text[end:].partition(b"{-#")[0])


def with_aliases_expanded(part: bytes, whole: bytes) -> bytes:
    """`part` with the aliases that `whole` defines written out, line for line."""
    return expand(part, on_one_line(alias_table(whole)))


def paths(text: bytes, language: Language) -> Iterator[tuple[OpSpan, ...]]:
    """Each op that passes can run on, with the ops around it, outermost first."""
    start, end = op_bounds(text)
    if language is not MLIR:
        yield (root := OpSpan("module", "", 0, len(text)),)
        yield from ((root, function) for function in llvm_functions(text))
        return
    pending: list[tuple[OpSpan, ...]] = [(OpSpan(*op_identity(text, start, end) or ("", ""), start, end),)]
    while pending:
        yield (path := pending.pop())
        if holds_symbols(path[-1].op) and len(path) < DEEPEST_OUTLINE:
            inner = inner_ops(text, path[-1].start, path[-1].end, 2 * len(path) - 2)
            pending += reversed([(*path, entry) for entry in inner])


def cut(text: bytes, path: tuple[OpSpan, ...], language: Language) -> Unit:
    entry = path[-1]
    op = text[entry.start : entry.end]
    if language is MLIR:
        indent = 2 * len(path) - 2
        op = with_aliases_expanded(op[indent:].replace(b"\n" + b" " * indent, b"\n"), text)
    return Unit(entry.op, entry.symbol, op, text.count(b"\n", 0, entry.start))


def unit_at(text: bytes, line: int, language: Language) -> Unit:
    """The function around a line, or else the whole op."""
    offset = skip_lines(text, 0, len(text), line)
    around = [path for path in paths(text, language) if len(path) == 1 or path[-1].start <= offset < path[-1].end]
    return cut(text, around[0] if holds_symbols(around[-1][-1].op) else around[-1], language)


def find_path(text: bytes, like: Unit, language: Language) -> tuple[OpSpan, ...] | None:
    """Where another version of `like` stands. A function keeps its symbol when a pass lowers it to another op."""
    by_symbol = like.symbol and not holds_symbols(like.op)
    found = [
        path
        for path in paths(text, language)
        if (path[-1].symbol == like.symbol and not holds_symbols(path[-1].op) if by_symbol else path[-1].op == like.op)
        and (path[-1].symbol == like.symbol or len(path) == 1)
    ]
    if len(found) < 2:
        return found[0] if found else None
    lines = masked_lines(like.text)
    return max(found, key=lambda path: likeness(lines, masked_lines(cut(text, path, language).text)))


def find_unit(text: bytes, like: Unit, language: Language) -> Unit | None:
    path = find_path(text, like, language)
    return cut(text, path, language) if path else None


def symbols_in(text: bytes, start: int = 0, end: int = sys.maxsize) -> frozenset[bytes]:
    return frozenset(_SYMBOL.findall(text, start, end))


def masked_lines(text: bytes) -> frozenset[bytes]:
    return frozenset(_VALUE_OR_MARGIN.sub(b"", text).split(b"\n"))


def likeness(one: frozenset[bytes], other: frozenset[bytes]) -> float:
    return 1.0 if one == other else len(one & other) / len(one | other)
