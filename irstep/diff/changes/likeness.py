"""What the text of two ops says about whether one stands for the other: their types, names and literals."""

import re
from enum import IntEnum
from functools import lru_cache
from math import prod
from typing import NamedTuple

from irstep.compilers.ops import reads_only_the_shape
from irstep.ir.shapes import Shape
from irstep.syntax.tokens import RESOURCE_USE, SYMBOL

_ELEMENT = re.compile(rb"(?<=[x,<])(?:[su](?=i))?((?:bf|f|i)\d+)(?=[>,])")
_DIMENSIONS = re.compile(rb"(?:tensor|memref|vector)(?:_v1)?<(\[[\d?,]*\]|(?:[\d?]+x)*)")
_SIZE = re.compile(rb"[\d?]+")
_SCALAR = re.compile(rb"[a-z]{1,2}\d+")
_READS_A_PART = re.compile(rb"% = [\w.]+ %(?:#\d+)?\[[^\]]*\] : (?!.*> (?:to|into) |.*>, [a-z]+<\d)")
"""`memref.load %m[%i] : memref<4xf32>` and `llvm.extractvalue %s[0] : !llvm.struct<(i32)>`."""
_CONTAINER = re.compile(rb"[\w!.]*(?:list|tuple)<")
_WORD = re.compile(rb"[A-Z]?[a-z]{2,}")
_TYPE_LETTERS = re.compile(rb"^(?:fp|[fisuz])(?=add|sub|mul|div|rem|cmp|neg|ext|trunc)|[su]?[fi]$")
_NUMBER = re.compile(rb"(?<![\w.])-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?")
_NAMED_DATA = re.compile(RESOURCE_USE + b"|" + SYMBOL)
_CALLEE = re.compile(SYMBOL)
_KIND = re.compile(rb"% = [\w.]+ <(\w+)>")
"""The `add` of `vector.reduction <add>`."""
_BLOB = re.compile(RESOURCE_USE)
_RESULT_COUNT = re.compile(rb"%:(\d+)")
_LONGEST_READ = 300
_MOST_CACHED = 1 << 14


class ShapedType(NamedTuple):
    """A tensor, memref or vector type, however its dialect spells it."""

    dimensions: tuple[bytes, ...]
    element: bytes

    @property
    def size(self) -> int:
        """How many elements it has, or 0 if that is not known."""
        return prod(int(each) if each.isdigit() else 0 for each in self.dimensions)


@lru_cache(_MOST_CACHED)
def shaped_type(shape: Shape) -> ShapedType | None:
    """That of the op's result, if the line names it and it is shaped."""
    result = _result_text(shape)
    found = _DIMENSIONS.findall(result)
    if not found or _CONTAINER.match(result):
        return None
    elements = _ELEMENT.findall(result)
    return ShapedType(tuple(_SIZE.findall(found[-1])), elements[-1] if elements else b"")


@lru_cache(_MOST_CACHED)
def dimensions_in(shape: Shape) -> tuple[tuple[bytes, ...], ...]:
    """Those of each shaped type on the line."""
    return tuple(tuple(_SIZE.findall(each)) for each in _DIMENSIONS.findall(shape.text[-_LONGEST_READ:]))


@lru_cache(_MOST_CACHED)
def is_container(shape: Shape) -> bool:
    """Whether the op makes a list or a tuple. A rewrite of its user reads the items instead."""
    return bool(_CONTAINER.match(_result_text(shape)))


def _result_text(shape: Shape) -> bytes:
    """The end of the line, with the result's type as its last type. Empty if the line names only its operand's."""
    end = shape.text[-_LONGEST_READ:]
    head, _, tail = end.rpartition(b"-> ")
    if b" : " in head and b" : " not in tail:
        return tail
    if reads_only_the_shape(shape.name):
        return b"index"
    types = end.rpartition(b" : ")[2]
    if b" from " in types:
        return types.partition(b" from ")[0]
    if b"> into " in types:
        return types.rpartition(b"> into ")[2]
    return b"" if _READS_A_PART.match(shape.text) else end


@lru_cache(_MOST_CACHED)
def result_count(shape: Shape) -> int:
    packed = _RESULT_COUNT.match(shape.text)
    return int(packed[1]) + shape.results - 1 if packed else shape.results


class Agreement(IntEnum):
    """How much of a removed op's name is in that of an added op."""

    NONE = 0
    PART = 1
    WHOLE = 2


@lru_cache(_MOST_CACHED)
def agreement(before: Shape, after: Shape) -> Agreement:
    """`torch.aten.sub.Tensor` agrees with `arith.subf`, with `llvm.fsub` and with `chlo.broadcast_subtract`."""
    if before.name == after.name and is_container(before):
        return Agreement.NONE
    kind = _KIND.match(after.text)
    return _agreement(before.name, full_name(after) + b"." + kind[1] if kind else full_name(after))


@lru_cache(_MOST_CACHED)
def full_name(shape: Shape) -> bytes:
    """With the symbol that it refers to: `math.erf` becomes `llvm.call @__nv_erff`."""
    callee = first_symbol(shape)
    return shape.name + b"." + callee if callee else shape.name


@lru_cache(_MOST_CACHED)
def first_symbol(shape: Shape) -> bytes | None:
    """The one that the op defines or refers to."""
    found = _CALLEE.search(shape.text, 0, _LONGEST_READ)
    return found[0] if found else None


class _Words(NamedTuple):
    """The words of an op's name, each also without the letters that say float, integer, signed or unsigned."""

    each: list[set[bytes]]
    all: set[bytes]
    starts: set[bytes]
    """The first three or more letters of each."""


def _agreement(before: bytes, after: bytes) -> Agreement:
    old, new = _words(before), _words(after)
    if old.each and not any(map(new.all.isdisjoint, old.each)):
        return Agreement.WHOLE
    has_nothing_alike = old.all.isdisjoint(new.starts) and new.all.isdisjoint(old.starts)
    return Agreement.NONE if has_nothing_alike else Agreement.PART


@lru_cache(_MOST_CACHED)
def _words(name: bytes) -> _Words:
    words = map(bytes.lower, _WORD.findall(name.partition(b".")[2] or name))
    each = [{form for form in (word, _TYPE_LETTERS.sub(b"", word)) if len(form) > 1} for word in words]
    forms: set[bytes] = set().union(*each)
    return _Words(each, forms, forms | {form[:stop] for form in forms for stop in range(3, len(form))})


def blob_name(shape: Shape) -> bytes | None:
    """The name in the op's `dense_resource<...>`."""
    found = _BLOB.search(shape.text, 0, _LONGEST_READ)
    return found[1] if found else None


@lru_cache(_MOST_CACHED)
def data_of(shape: Shape) -> bytes | float | None:
    """The weights, symbol or first number that a constant holds."""
    text = shape.text[:_LONGEST_READ]
    if named := _NAMED_DATA.search(text):
        return named[0]
    number = _NUMBER.search(text)
    return float(number[0]) if number else None


@lru_cache(_MOST_CACHED)
def scalar_type(shape: Shape) -> bytes:
    """That of the op's result, if it is a scalar, or nothing. An index is as good as an i64."""
    word = _result_text(shape).rpartition(b" ")[2].replace(b"index", b"i64")
    return word if _SCALAR.fullmatch(word) else b""


@lru_cache(_MOST_CACHED)
def kind_of(shape: Shape) -> tuple[bytes, bytes]:
    """The op's name and types. The pieces of one value are all of one kind."""
    return shape.name, shape.text.rpartition(b" : ")[2]
