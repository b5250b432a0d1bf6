"""What was edited in an op that survived, in words that do not depend on its sizes or its values' names."""

import re
from functools import lru_cache
from typing import NamedTuple

from irstep.diff.changes.dataflow import Dataflow
from irstep.ir.shapes import Shape
from irstep.syntax.tokens import OP_NAME, RESOURCE_USE, SYMBOL

_TOKEN = re.compile(rb"(?P<sizes>(?:[\d?]+x)+|(?<=tensor<)\[[\d?,]*\])|(?P<word>%s)|-?\d[\w.+-]*|\?" % OP_NAME)
_NAMED_DATA = re.compile(RESOURCE_USE + b"|" + SYMBOL)
_TYPES = re.compile(rb" : [^(){}]*(?:\([^()]*\)[^(){}]*)*|-> [^{}]*$")
_ENCODING = re.compile(rb"(?<=, )#[\w.]+<\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}>")
_RESULT_NUMBER = re.compile(rb"(?<=%)#\d+")
_LONGEST_READ = 4000
_MOST_CACHED = 1 << 12


class Edit(NamedTuple):
    """The difference between the text of an op before and after."""

    gone: tuple[str, ...]
    come: tuple[str, ...]
    """The words that only one side has."""
    renumbered: tuple[str, ...]
    """The words that other numbers follow than before, or "sizes", or "name" for a symbol or blob."""
    is_in_types: bool = False
    may_follow_operands: bool = False
    """Nothing differs but types, and which of an op's results is read: the `#1` of `%0#1`."""


def edit_of(op: int, before: Dataflow, after: Dataflow) -> Edit | None:
    """For an op after. None if its text is as it was, but for the names of values."""
    lines_before = before.own_shapes(after.partners[op])
    lines_after = after.own_shapes(op)
    return None if lines_before == lines_after else _edit(lines_before, lines_after)


@lru_cache(_MOST_CACHED)
def _edit(lines_before: tuple[Shape, ...], lines_after: tuple[Shape, ...]) -> Edit:
    before = [shape.text[:_LONGEST_READ] for shape in lines_before]
    after = [shape.text[:_LONGEST_READ] for shape in lines_after]
    numbers_before = _numbers_by_word(b" ".join(before))
    numbers_after = _numbers_by_word(b" ".join(after))
    gone = tuple(word for word in numbers_before if word not in numbers_after)
    come = tuple(word for word in numbers_after if word not in numbers_before)
    renumbered = tuple(word for word, numbers in numbers_after.items() if numbers_before.get(word, numbers) != numbers)
    bare_before = _without_types(before)
    bare_after = _without_types(after)
    may_follow = before != after and _RESULT_NUMBER.sub(b"", bare_before) == _RESULT_NUMBER.sub(b"", bare_after)
    return Edit(gone, come, renumbered, may_follow and bare_before == bare_after, may_follow)


def _without_types(lines: list[bytes]) -> bytes:
    """A block's label is all types. An encoding goes first, as it may hold any bracket: `#blocked<{order = [0]}>`."""
    return b"\n".join(_TYPES.sub(b"", _ENCODING.sub(b"", line)) for line in lines if not line.startswith(b"^"))


def _numbers_by_word(text: bytes) -> dict[str, set[bytes]]:
    """Each word in order, with the lists of numbers that follow it."""
    found: dict[str, set[bytes]] = {"name": {name[0] for name in _NAMED_DATA.finditer(text)}, "sizes": set()}
    runs: list[tuple[str, list[bytes]]] = [("value", [])]
    for token in _TOKEN.finditer(_NAMED_DATA.sub(b"", text)):
        if token.lastgroup == "sizes":
            found["sizes"].add(token[0])
        elif token.lastgroup == "word":
            runs.append((token[0].decode(), []))
        else:
            runs[-1][1].append(token[0])
    for word, numbers in runs:
        found.setdefault(word, set()).add(b",".join(numbers))
    return found
