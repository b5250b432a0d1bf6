"""Whether two texts are the same IR, without matching their ops. Aliases must be written out already."""

import re
from itertools import compress
from operator import ne

import stringzilla as sz
from xxhash import xxh3_64_intdigest

from irstep.ir.aliases import without_locations

_ATTRIBUTE_NAME = re.compile(rb"([#!][\w.]+)?<")
_NAME = re.compile(rb"%[\w$.-]+| +// .*")
_BLOB = re.compile(rb'^ *("[^"\n]*"|[^\s:]+): "(.*)",?$', re.M)
_LLVM_NUMBERING = re.compile(rb"^(?:attributes #|!).*\n|(?<=[#!])\d+| +; preds = .*", re.M)


def same_ir(old: bytes, new: bytes, renumbered: bool = False) -> bool:
    """`renumbered` is for an op printed alone against its print inside a module, where numbering may run on."""
    if old == new:
        return True
    if (b" loc(" in old) != (b" loc(" in new):
        old, new = without_locations(old), without_locations(new)
    if sz.count(old, b"%") != sz.count(new, b"%"):
        return False
    old_lines, new_lines = _lines(old), _lines(new)
    if len(old_lines) != len(new_lines):
        return False
    differing = compress(zip(old_lines, new_lines, strict=True), map(ne, old_lines, new_lines))
    first = next((pair for pair in differing if not same_line(*pair)), None)
    if first and renumbered and _NAME.sub(b"%", first[0]) == _NAME.sub(b"%", first[1]):
        from irstep.ir.reader import same_but_for_names

        return same_but_for_names(old, new)
    return first is None


def same_line(old: bytes, new: bytes) -> bool:
    """The printer leaves out `builtin.`, and an attribute's name, where the context implies them."""
    old_parts, new_parts = (_ATTRIBUTE_NAME.split(line.removeprefix(b"builtin.")) for line in (old, new))
    return old_parts[::2] == new_parts[::2] and all(
        not one or not other or one == other for one, other in zip(old_parts[1::2], new_parts[1::2], strict=True)
    )


def same_blobs(old: bytes, new: bytes) -> bool:
    """Only blobs in use are printed, so one that is missing on a side shows in the ops instead."""
    old_blobs, new_blobs = ({m[1]: xxh3_64_intdigest(m[2]) for m in _BLOB.finditer(text)} for text in (old, new))
    return all(new_blobs.get(name, digest) == digest for name, digest in old_blobs.items())


def without_llvm_numbering(text: bytes) -> bytes:
    """A function printed alone numbers its metadata and attribute groups anew, and does not define them."""
    return _LLVM_NUMBERING.sub(b"", text)


def _lines(text: bytes) -> list[bytes]:
    return list(filter(None, map(bytes.strip, text.split(b"\n"))))
