"""Whether two texts are the same IR, without matching their ops. Aliases must be written out already."""

import re
from collections.abc import Iterator
from io import SEEK_CUR, BytesIO
from itertools import islice, zip_longest

import stringzilla as sz
from xxhash import xxh3_64_intdigest

from irstep.ir.aliases import without_locations

_FIRST_LEAP = 2048
_LINES_AT_ONCE = 24
_ATTRIBUTE_NAME = re.compile(rb"([#!][\w.]+)?<")
_NAME = re.compile(rb"%[\w$.-]+| +// .*")
_BLOB = re.compile(rb'^ *("[^"\n]*"|[^\s:]+): "(.*)",?$', re.M)
_LLVM_NUMBERING = re.compile(rb"^(?:attributes #|!).*\n|(?<=[#!])\d+| +; preds = .*", re.M)


def same_ir(old: bytes, new: bytes, renumbered: bool = False) -> bool:
    """`renumbered` is for an op printed alone against its print inside a module, where numbering may run on."""
    if old == new:
        return True
    if sz.contains(old, b" loc(") != sz.contains(new, b" loc("):
        old, new = without_locations(old), without_locations(new)
    if sz.count(old, b"%") != sz.count(new, b"%"):
        return False
    first = next((pair for pair in _differing_lines(old, new) if not same_line(*pair)), None)
    if first and renumbered and _NAME.sub(b"%", first[0]) == _NAME.sub(b"%", first[1]):
        from irstep.ir.reader import same_but_for_names

        return same_but_for_names(old, new)
    return first is None


def same_line(old: bytes, new: bytes) -> bool:
    """The printer leaves out `builtin.`, and an attribute's name, where the context implies them."""
    old, new = old.removeprefix(b"builtin."), new.removeprefix(b"builtin.")
    if len(old) == len(new):
        return old == new
    old_parts, new_parts = _ATTRIBUTE_NAME.split(old), _ATTRIBUTE_NAME.split(new)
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


def _differing_lines(old: bytes, new: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Leaps over what is equal to the byte, so that the usual answer costs a few lines and not a split of both."""
    one, other = BytesIO(old), BytesIO(new)
    while True:
        leap = _FIRST_LEAP
        while leap >= _FIRST_LEAP:
            start = one.tell()
            end = old.find(b"\n", start + leap) + 1
            if end and new.startswith(memoryview(old)[start:end], other.tell()):
                one.seek(end)
                other.seek(end - start, SEEK_CUR)
                leap *= 4
            else:
                leap //= 8
        lines = [list(islice(filter(None, map(bytes.strip, side)), _LINES_AT_ONCE)) for side in (one, other)]
        if not any(lines):
            return
        if lines[0] != lines[1]:
            yield from ((a, b) for a, b in zip_longest(lines[0], lines[1], fillvalue=b"") if a != b)
