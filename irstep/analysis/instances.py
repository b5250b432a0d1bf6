"""Finds the op that a diagnostic is about. Its SSA numbers are no help: the op was printed mid-pass, by itself."""

import re
from collections import Counter

from irstep.ir.reader import Program
from irstep.ir.shapes import Shapes
from irstep.ir.units import with_aliases_expanded

_TYPE = re.compile(rb"!?[\w.]+<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>|![\w.]+|\b(?:[su]?i|b?f)\d+\b|\bindex\b")
_LITERAL = re.compile(rb'"[^"]*"(?!\()|@[\w$.-]+|(?<![\w%#.])-?\d[\w.+-]*')
_VALUE = re.compile(rb"%[\w$.#-]+")
_POSITION = re.compile(r'([^"(]+?)"?:(\d+):(\d+)')
_MOST_COMPARED_BY_DATAFLOW = 5000


def instances(text: bytes, op: str, op_text: str, place: str) -> list[int]:
    """The lines, from 0, of the ops that fit best. More than one means that the log cannot tell them apart."""
    text = with_aliases_expanded(text, text)
    lines = text.split(b"\n")
    names = {op, op.removeprefix("builtin.").removeprefix("func.")}
    begins = re.compile(rb'\s*(?:%%[^=]*= )?"?(?:%s)(?![\w.])' % b"|".join(re.escape(name.encode()) for name in names))
    needle = op.rpartition(".")[2].encode()
    found = [number for number, line in enumerate(lines) if needle in line and begins.match(line)]
    if len(found) < 2:
        return found
    program = Program(text, Shapes())
    wanted = op_text.encode().partition(b" loc(")[0]
    types, literals, repeats = types_in(wanted), _literals(wanted), _repeats(wanted)
    location = _location(place)

    def fit(line: int) -> tuple[bool, int, bool, int, bool]:
        last = lines[program.last_line(line)]
        whole = lines[line].partition(b" loc(")[0] + (b"" if last is lines[line] else last.partition(b" loc(")[0])
        own = _TYPE.findall(whole)
        # Custom form often leaves out the operands' types, but the ops that make the operands tell them.
        makers = (program.last_line(v) for v in program.operands[line] if 0 <= v < program.size)
        fed = {kind for maker in makers for kind in _TYPE.findall(lines[maker].partition(b" loc(")[0])[-1:]}
        return (
            bool(location.search(last)),
            len(types.intersection([*own, *fed])) - len(set(own) - types) if types else 0,
            own[-1:] == _TYPE.findall(wanted)[-1:],
            (literals & _literals(whole)).total(),
            _repeats(lines[line]) == repeats,
        )

    fits = {line: fit(line) for line in found[:_MOST_COMPARED_BY_DATAFLOW]}
    best = max(fits.values())
    return [line for line in found if fits.get(line, best) == best]


def types_in(op: bytes) -> set[bytes]:
    return set(_TYPE.findall(op))


def lines_at(text: bytes, place: str) -> list[int]:
    """The lines whose location is `place`, for a diagnostic that names no op."""
    location = _location(place)
    if not location.search(text):
        return []
    lines = with_aliases_expanded(text, text).split(b"\n")
    return [number for number, line in enumerate(lines) if line.startswith(b" ") and location.search(line)]


def _location(place: str) -> re.Pattern[bytes]:
    position = _POSITION.search(place)
    spelled = '{}":{}:{}'.format(*position.groups()) if position else place
    return re.compile(re.escape(spelled.encode()) + rb"(?!\d)" if spelled else rb"(?!)")


def _literals(op: bytes) -> Counter[bytes]:
    return Counter(_LITERAL.findall(_TYPE.sub(b"", _VALUE.sub(b"", op))))


def _repeats(op: bytes) -> list[int]:
    """Which operands are one and the same value."""
    values = _VALUE.findall(op)
    return [values.index(value) for value in values]
