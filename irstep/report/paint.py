"""Gives each character of a line a code: its syntax role, and flags for what is laid over it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from irstep.ir.lexer import TOKENS, IrLexer

ROLES = ("text", *TOKENS)
ROLE_MASK = 0x0F
MARKED, REFERENCE, FOUND, CURSOR = 0x10, 0x20, 0x40, 0x80

_CODES = {token: bytes([ROLES.index(role)]) for role, token in TOKENS.items()}
_WITH_FLAG = {flag: bytes(code | flag for code in range(256)) for flag in (MARKED, REFERENCE, FOUND, CURSOR)}
_RUN = re.compile(rb"(.)\1*", re.S)
_LEXER = IrLexer()


@lru_cache(maxsize=2048)
def syntax(text: str) -> bytes:
    codes = bytearray(len(text))
    for start, token, value in _LEXER.get_tokens_unprocessed(text):
        codes[start : start + len(value)] = _CODES[token] * len(value)
    return bytes(codes)


def flag(codes: bytearray, spans: Iterable[tuple[int, int]], which: int) -> None:
    for start, end in spans:
        codes[start:end] = codes[start:end].translate(_WITH_FLAG[which])


def runs(text: str, codes: bytes | bytearray) -> Iterator[tuple[str, int]]:
    return ((text[run.start() : run.end()], run[1][0]) for run in _RUN.finditer(codes))
