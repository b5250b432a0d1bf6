"""Counts the lines that differ, and diffs texts that are alike only once.

A model's layers become dispatches that differ only in numbers, and each goes through the same hundreds of passes:

    func.func @dispatch_15() {              func.func @dispatch_180() {
      %c4096 = arith.constant 4096            %c8192 = arith.constant 8192

A diff asks only which lines, values and symbols are equal. Where two steps agree on that, they have the same counts.
"""

import re
from collections import Counter
from functools import cached_property
from itertools import compress
from operator import ne

import stringzilla as sz
from xxhash import xxh3_128_intdigest

from irstep.caches import sized_cache
from irstep.diff.diff import diff_ops
from irstep.diff.result import Counts, Diff
from irstep.ir.compare import same_line
from irstep.ir.masking import mask
from irstep.ir.numbering import is_renaming
from irstep.ir.text import IrText, ir_text
from irstep.syntax.language import MLIR, Language
from irstep.syntax.tokens import SYMBOL

LARGEST_DISPATCH = 250_000
_MOST_BYTES_KEPT = 24 << 20
_MOST_VARIANTS = 4
_SYMBOL = re.compile(SYMBOL)
_DIGITS = b"0123456789"


class _Counted:
    """A step that was diffed. Its text is that of both sides, one below the other."""

    def __init__(self, text: bytes, diff: Diff) -> None:
        self.text = text
        self.diff = diff

    def stands_for(self, text: bytes) -> bool:
        """For a text that differs only in digits: whether those rename lines, values and symbols one to one."""
        if self._uses is None:
            return False
        own_lines = self.text.split(b"\n")
        lines = text.split(b"\n")
        differs = list(map(ne, own_lines, lines))
        old, new = (_parts_of(b"\n".join(compress(each, differs))) for each in (own_lines, lines))
        return all(map(_is_renamed_throughout, old, new, self._uses))

    @cached_property
    def _uses(self) -> list[Counter[bytes]] | None:
        """How often each part stands in the text. None if equality does not settle the diff."""
        parts = _parts_of(self.text)
        return None if _has_respelled_line(self.diff, parts[0]) else list(map(Counter, parts))


class LineCounter:
    """Keep one for all the steps of a log."""

    def __init__(self) -> None:
        self._known = sized_cache(_MOST_BYTES_KEPT, _size_of)

    def counts(self, before: bytes, after: bytes, language: Language, spliced: bool) -> Counts:
        texts = ir_text(before, language, spliced), ir_text(after, language, spliced)
        if not all(map(_may_recur, texts)):
            return diff_ops(before, after, language, spliced).counts
        old, new = (ir.plain.removesuffix(b"\n") for ir in texts)
        text = old + b"\n" + new
        key = xxh3_128_intdigest(text.translate(None, _DIGITS)), sz.count(old, b"\n"), spliced
        variants: list[_Counted] = self._known.get(key, [])
        found = next((each for each in variants if each.stands_for(text)), None)
        if not found:
            found = _Counted(text, diff_ops(before, after, language, spliced))
            self._known[key] = [found, *variants][:_MOST_VARIANTS]
        return found.diff.counts


def _size_of(variants: list[_Counted]) -> int:
    return sum(len(each.text) for each in variants)


def _may_recur(ir: IrText) -> bool:
    """The diff also compares locations, printer numbers and LLVM's flags, and reads a list over lines as a whole."""
    if ir.language is not MLIR or len(ir.text) >= LARGEST_DISPATCH:
        return False
    return not ir.has_locations and not ir.numbers and not sz.contains(ir.plain, b"[\n")


def _parts_of(text: bytes) -> tuple[list[bytes], list[bytes], list[bytes]]:
    """Its masked lines, its names and its symbols."""
    masked, names = mask(text)
    return list(map(bytes.strip, masked.split(b"\n"))), names, _SYMBOL.findall(masked)


def _is_renamed_throughout(old: list[bytes], new: list[bytes], uses: Counter[bytes]) -> bool:
    """`old` and `new` are from the lines that differ. What stands on other lines too keeps its name there."""
    on_these_lines = Counter(old)
    kept = [part for part in {*old, *new} if uses[part] > on_these_lines[part]]
    return is_renaming(old + kept, new + kept)


def _has_respelled_line(diff: Diff, lines: list[bytes]) -> bool:
    """`#toy.a<1>` is the same as `<1>` and not as `<2>`, though its text equals neither."""
    partners = zip(diff.after_partners, lines[len(diff.before_kinds) :], strict=False)
    pairs = {(lines[partner], line) for partner, line in partners if partner >= 0}
    for pair in filter(lambda pair: pair[0] != pair[1], pairs):
        first, second = (line.translate(None, _DIGITS) for line in pair)
        if first != second and same_line(first, second):
            return True
    return False
