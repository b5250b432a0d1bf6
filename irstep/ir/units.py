"""Finds a function, or another op that passes run on, in the text of a larger op."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from irstep.ir.aliases import expand, on_one_line, read_aliases
from irstep.ir.outline import (
    DEEPEST_OUTLINE,
    MODULE,
    OpSpan,
    dedented,
    holds_symbols,
    inner_ops,
    llvm_functions,
    op_bounds,
)
from irstep.log.bodies import skip_lines
from irstep.log.mlir_body import op_identity
from irstep.syntax.language import MLIR, Language
from irstep.syntax.tokens import SYMBOL, VALUE

_VALUE_OR_MARGIN = re.compile(VALUE + b"|^ +", re.M)
_SYMBOL = re.compile(SYMBOL)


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
    if language is not MLIR:
        module = OpSpan(MODULE, "", 0, len(text))
        yield (module,)
        yield from ((module, function) for function in llvm_functions(text))
        return
    start, end = op_bounds(text)
    op, symbol = op_identity(text, start, end) or ("", "")
    yield from paths_from(text, OpSpan(op, symbol, start, end))


def paths_from(text: bytes, *path: OpSpan) -> Iterator[tuple[OpSpan, ...]]:
    yield path
    outer = path[-1]
    if holds_symbols(outer.op) and len(path) < DEEPEST_OUTLINE:
        for inner in inner_ops(text, outer.start, outer.end, outer.indent):
            yield from paths_from(text, *path, inner)


def cut(text: bytes, path: tuple[OpSpan, ...], language: Language) -> Unit:
    """The last op of the path."""
    span = path[-1]
    op = text[span.start : span.end]
    if language is MLIR:
        op = with_aliases_expanded(dedented(op, 2 * len(path) - 2), text)
    return Unit(span.op, span.symbol, op, text.count(b"\n", 0, span.start))


def unit_at(text: bytes, line: int, language: Language) -> Unit:
    """The function around a line, or else the whole op."""
    offset = skip_lines(text, 0, len(text), line)
    around = [path for path in paths(text, language) if len(path) == 1 or path[-1].start <= offset < path[-1].end]
    innermost = around[-1]
    return cut(text, around[0] if holds_symbols(innermost[-1].op) else innermost, language)


def find_unit(text: bytes, like: Unit, language: Language) -> Unit | None:
    """Another version of `like`: the op of its name, and among several, the one that shares most lines with it."""
    found = [cut(text, path, language) for path in paths(text, language) if _has_name_of(path, like)]
    if len(found) < 2:
        return found[0] if found else None
    lines = masked_lines(like.text)
    return max(found, key=lambda unit: likeness(lines, masked_lines(unit.text)))


def _has_name_of(path: tuple[OpSpan, ...], like: Unit) -> bool:
    """A function keeps its symbol when a pass lowers it to another op, and the outermost op may change its symbol."""
    span = path[-1]
    if like.symbol and not holds_symbols(like.op):
        return span.symbol == like.symbol and not holds_symbols(span.op)
    return span.op == like.op and (span.symbol == like.symbol or len(path) == 1)


def symbols_in(text: bytes, start: int = 0, end: int = sys.maxsize) -> frozenset[bytes]:
    return frozenset(_SYMBOL.findall(text, start, end))


def masked_lines(text: bytes) -> frozenset[bytes]:
    """The lines without their indentation and value names."""
    return frozenset(_VALUE_OR_MARGIN.sub(b"", text).split(b"\n"))


def likeness(before: frozenset[bytes], after: frozenset[bytes]) -> float:
    """The share of all the items that both have, from 0 to 1."""
    return 1.0 if before == after else len(before & after) / len(before | after)
