"""Shortens IR for the eye. A shortened constant holds a digest, so a diff can use it too."""

import re

import stringzilla as sz
from xxhash import xxh3_64_hexdigest

from irstep.ir.masking import mask
from irstep.ir.shapes import Shape
from irstep.syntax.language import MLIR

_CONSTANT = re.compile(rb'"0x[0-9A-Fa-f]{200}|dense<\[[^>\n]{200}')
_KEPT = 24
_CONTROL = dict.fromkeys((*range(32), *range(127, 160), *range(8234, 8239), *range(8294, 8298)), "�")
_CONTROL.update({9: " ", 0x2028: "\ufffd", 0x2029: "\ufffd"})


def shorten_constants(text: bytes, digits: int = 6) -> bytes:
    """What stands in for a constant holds its digest, so that a change anywhere in it still shows."""
    parts, position = [], 0
    for found in _constants(text):
        if found.start() < position:
            continue
        line_end = text.find(b"\n", found.end()) % (len(text) + 1)
        end = text.find(b'"' if found[0].startswith(b'"') else b">", found.end(), line_end)
        end = line_end if end < 0 else end
        digest = xxh3_64_hexdigest(memoryview(text)[found.start() : end])[:digits]
        parts += [
            text[position : found.start() + _KEPT],
            f"\u2026{size_in_words(end - found.start())}_{digest}".encode(),
        ]
        position = end
    return b"".join([*parts, text[position:]]) if parts else text


def _constants(text: bytes) -> list[re.Match[bytes]]:
    found = []
    for beginning in (b'"0x', b"dense<["):
        at = -1
        while (at := sz.find(text, beginning, at + 1)) >= 0:
            found.append(_CONSTANT.match(text, at))
    return sorted(filter(None, found), key=lambda each: each.start())


def size_in_words(size: float) -> str:
    for unit in ("B", "kB", "MB"):
        if size < 1000:
            return f"{size:.0f}{unit}"
        size /= 1000
    return f"{size:.1f}GB"


def inert(text: str) -> str:
    """One line with nothing in it that a terminal would act on, and as many characters as before."""
    return text if text.isprintable() else text.encode(errors="replace").decode().translate(_CONTROL)


def op_name_of(line: bytes) -> str:
    shape = Shape(mask(line[:4096])[0].strip(), MLIR)
    return shape.name.decode(errors="replace") if shape.is_op else ""
