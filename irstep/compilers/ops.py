"""Kinds of op that IR text does not mark, so that they are known by name."""

import re
from functools import cache

_BRIDGE = re.compile(rb"(?:builtin\.)?unrealized_conversion_cast$|torch_c\.|bufferization\.to_")
_CAST = re.compile(rb"(?:cast|convert|convert_layout)$")
_CONSTANT = re.compile(rb"[cC]onst(?!ruct|.*load)|literal|poison|undef|mlir\.zero|^tensor\.empty")
_NEEDS_NO_LOWERING = re.compile(rb"\.const(?:ant)?\b|^torch\.(?:prim\.(?:List|Tuple)Construct|vtensor\.literal)$")
_FRAME = re.compile(rb"(?:^|[._])(?:module|func|call|return|global|import|export|barrier)\b")
_SHAPE_QUERIES = (b"tensor.dim", b"memref.dim", b"shape.shape_of", b"stablehlo.get_dimension_size")


def is_bridge(name: bytes) -> bool:
    """A cast that a conversion puts between the converted ops and the rest. No pattern asked for it."""
    return bool(_BRIDGE.match(name))


def is_glue(name: bytes) -> bool:
    """A bridge, a constant or a list. It needs no lowering of its own, since it dies with its last user."""
    return is_bridge(name) or bool(_NEEDS_NO_LOWERING.search(name))


def is_scaffolding(name: bytes) -> bool:
    """Glue, or an op that only holds, enters or leaves code. It computes nothing."""
    return is_glue(name) or makes_a_constant(name) or bool(_FRAME.search(name))


@cache
def is_cast(name: bytes) -> bool:
    return bool(_CAST.search(name))


@cache
def makes_a_constant(name: bytes) -> bool:
    """For an op with no operands: whether any two with the same text are as good as each other."""
    return bool(_CONSTANT.search(name))


def makes_a_list(name: bytes) -> bool:
    return name.endswith((b"ListConstruct", b"TupleConstruct"))


def only_changes_what_is_known(name: bytes) -> bool:
    """A cast between static and dynamic shapes. It computes nothing."""
    return name in (b"tensor.cast", b"memref.cast")


def is_reshape(name: bytes) -> bool:
    return name.endswith(b"reshape")


def reads_only_the_shape(name: bytes) -> bool:
    return name in _SHAPE_QUERIES


def ends_a_region(name: bytes) -> bool:
    return name.endswith((b"yield", b"return", b"terminator", b"scf.condition", b"scf.reduce"))
