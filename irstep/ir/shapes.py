"""What a line of IR says once its value names are masked.

Models repeat themselves, so a few hundred shapes describe a hundred thousand lines, and each is read only once.
"""

import re
from functools import cached_property

from irstep.log.mlir_body import op_identity, opens_region

OP, CLOSER, LABEL, BLANK = range(4)
"""A line's role. A closer ends a region, and perhaps opens the op's next one."""

_NAME = re.compile(rb'"([\w.$-]+)"(?=\()|([A-Za-z_][\w.$-]*)')
_MACHINE_NAME = re.compile(rb"(?<![\w$%.])[A-Z]\w*")
_LLVM_SYMBOL = re.compile(rb'(?:define|declare) [^@]*@("[^"]*"|[\w$.-]+)')
_STRING_OR_VALUE = re.compile(rb'"(?:[^"\\]|\\.)*+"|%')
_DECLARATION = re.compile(rb"(?:func|import|extern|declare)$")
_BLOB_NAME = re.compile(rb'("[^"]*"|[^\s:]+): "')
_DIMENSIONS = re.compile(rb"(?:tensor|memref|vector)(?:_v1)?<(\[[\d?,]*\]|(?:[\d?]+x)*)")
_SHAPED_TYPE = re.compile(rb"[\w!.]*(?:tensor|memref|vector)<[^<>]*>")


class Shape:
    def __init__(self, text: bytes, machine: bool) -> None:
        self.text = text
        self.values = text.count(b"%")
        self.opens = opens_region(text)
        before_values = text.split(b"%")[:-1] if b"^%" in text else ()
        self.labels = {index for index, before in enumerate(before_values) if before.endswith(b"^")}
        self.role = _role(text)
        self.results = 0
        self.name = self.symbol = b""
        self.literal: tuple[int, ...] = ()
        """Which of the values are only text in a string."""
        self.defined: tuple[int, ...] = ()
        """Which are followed by their type, as the arguments of a block or function are."""
        if self.role == LABEL:
            self.name, self.results = b"^", self.values
        elif self.role == OP:
            self._read_op(text, machine)
        if self.values and (b'"' in text or self.opens or self.symbol):
            self._read_values(text)
        special = self.role or self.opens or self.labels or self.literal or self.defined
        self.plain = not special and self.results < 2

    @property
    def is_op(self) -> bool:
        """False for labels, aliases, resource blobs and the further lines of an op."""
        return self.name not in (b"", b"^") and not self.text.startswith(self.name + b":")

    @cached_property
    def dimensions(self) -> tuple[bytes, ...] | None:
        """Those of the line's last shaped type, however its dialect spells them."""
        found = _DIMENSIONS.findall(self.text[-300:])
        return tuple(re.findall(rb"[\d?]+", found[-1])) if found else None

    @cached_property
    def types(self) -> frozenset[bytes]:
        return frozenset(_SHAPED_TYPE.findall(self.text))

    def _read_op(self, text: bytes, machine: bool) -> None:
        equals = text.find(b" = ") if machine or text.startswith(b"%") else -1
        start = equals + 3 if equals >= 0 else 0
        self.results = text.count(b"%", 0, start)
        if machine:
            opcode = _MACHINE_NAME.search(text, start)
            self.name = opcode[0] if opcode else b""
        elif blob := _BLOB_NAME.match(text):
            self.name = blob[1]
        elif name := _NAME.match(text, start):
            self.name = (name[1] or name[2]).removeprefix(b"builtin.")
        if self.results or not (b"@" in text or b"sym_name" in text):
            return
        if function := _LLVM_SYMBOL.match(text):
            self.symbol = function[1]
        elif (self.opens or "call" not in self.name.decode()) and (
            found := op_identity(text + b"\n", 0, len(text) + 1)
        ):
            self.symbol = found[1].encode()

    def _read_values(self, text: bytes) -> None:
        literal: list[int] = []
        defined, index = [], 0
        declares = self.symbol and not self.opens and _DECLARATION.search(self.name)
        for found in _STRING_OR_VALUE.finditer(text):
            if found[0] != b"%":
                inside = found[0].count(b"%")
                literal += range(index, index + inside)
                index += inside
                continue
            if index >= self.results and (declares or text.startswith(b": ", found.end())):
                defined.append(index)
            index += 1
        self.literal, self.defined = tuple(literal), tuple(defined)


class Shapes(dict[bytes, Shape]):
    """Gives lines that differ only in layout the very same shape, so that shapes compare by identity."""

    def __init__(self, machine: bool = False) -> None:
        self._machine = machine
        self.free_names: dict[bytes, int] = {}
        """An id for each name that is used where nothing defines it, the same in every text."""

    def __missing__(self, line: bytes) -> Shape:
        text = line.strip().removeprefix(b"builtin.")
        if text.endswith(b'",'):  # Which blob is the last one, and so has no comma, is layout.
            text = text[:-1]
        shape = self[line] = self[text] if text != line else Shape(text, self._machine)
        return shape


def _role(text: bytes) -> int:
    if not text:
        return BLANK
    if text.startswith(b"}"):
        return CLOSER
    return LABEL if text.startswith(b"^%") else OP
