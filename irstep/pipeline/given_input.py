"""The compiler's input file, which stands in for the Before dump that an After-only log lacks."""

import re
from pathlib import Path

from irstep.errors import IrstepError
from irstep.ir.aliases import DEFINITION
from irstep.log.bodies import read_untidy
from irstep.log.headers import Header
from irstep.log.spans import Dump, Span
from irstep.log.wrappers import BARE, without_terminal_noise

_COMMENT = re.compile(rb'("(?:[^"\\\n]|\\.)*+")| *//.*')
_MODULE = re.compile(rb'\s*"?(?:builtin\.)?module\b')


def read_input(path: str) -> Dump:
    text = without_terminal_noise(Path(path).read_bytes())
    header = Header("Start", path, llvm=path.endswith(".ll"))
    if text.startswith(b"ML\xefR"):
        raise IrstepError(f"{path} is MLIR bytecode; print it as text first, with mlir-opt")
    body, text, _, _ = read_untidy(text if header.llvm else as_module(text), header, BARE, {})
    if not body.closed or (not header.llvm and text.count(b"\n", body.op_start, body.op_end) < 3):
        raise IrstepError(f"{path} does not hold complete IR")
    return Dump(header, Span(0, 0, 0), 0, body, held=text)


def as_module(text: bytes) -> bytes:
    """The parser drops comments, and puts a module around ops that have none."""
    text, marker, resources = text.partition(b"{-#")
    text = b"\n" + _COMMENT.sub(lambda found: found[1] or b"", text)
    definitions = b"".join(found[0] for found in DEFINITION.finditer(text)).lstrip()
    ops = DEFINITION.sub(b"", text).strip()
    if not _MODULE.match(ops):
        ops = b"module {\n  %s\n}" % ops.replace(b"\n", b"\n  ")
    return b"\n".join([definitions, ops, b"", marker + resources]).lstrip()
