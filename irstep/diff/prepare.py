"""Reads two IR texts with their spelling taken out, and pairs their lines."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import stringzilla as sz
from xxhash import xxh3_64_intdigest

from irstep.diff.classify import classify
from irstep.diff.match import match
from irstep.diff.pairs import Pairs
from irstep.diff.result import ADDED, MOVED, REMOVED, SPELLING, Diff
from irstep.diff.side import Side
from irstep.ir import aliases, llvm
from irstep.ir.display import shorten_constants
from irstep.ir.outline import holds_symbols, inner_ops, llvm_functions, op_bounds
from irstep.ir.reader import Program
from irstep.ir.shapes import Shapes
from irstep.ir.units import with_aliases_expanded
from irstep.syntax.language import MLIR, Language

_PLACE = re.compile(rb"^(?:.*?( loc\(.*)|.*)$", re.M)
_ALIAS_NAME = re.compile(rb"^([#!])[\w$.-]+ =", re.M)
_PLACE_ALIAS = re.compile(rb"^#loc\d* = .*", re.M)
_VALUE = re.compile(rb"%[\w$.-]*")


class Paired(NamedTuple):
    """Two texts, read and paired line by line."""

    diff: Diff
    before: Side
    after: Side
    locations: tuple[list[bytes], ...]
    """Each side's location on each line; empty unless both sides have locations."""


def pair_texts(before: bytes, after: bytes, language: Language, spliced: bool) -> Paired:
    paired = _pair(before, after, language)
    if language is not MLIR:
        return paired
    return paired._replace(diff=_without_spelling(paired.diff, before, after, spliced))


def comparable(text: bytes, language: Language) -> bytes:
    """The text with its spelling taken out, line for line, and no newline at the end."""
    text = shorten_constants(text, digits=16)
    if language is not MLIR:
        return llvm.respell(text).removesuffix(b"\n")
    start, end = op_bounds(text)
    above, below = (_ALIAS_NAME.sub(rb"\1 =", _PLACE_ALIAS.sub(b"# =", part)) for part in (text[:start], text[end:]))
    return with_aliases_expanded(above + text[start:end] + below, text).removesuffix(b"\n")


def _pair(old: bytes, new: bytes, language: Language) -> Paired:
    texts = [comparable(text, language) for text in (old, new)]
    skipped = _blank_equal_functions(texts, language)
    locations: tuple[list[bytes], ...] = ()
    located = [sz.contains(text, b" loc(") for text in texts]
    if all(located):
        locations = tuple(_PLACE.findall(_only_locations(text)) for text in texts)
    if any(located):
        texts = [aliases.without_locations(text) for text in texts]
    shapes = Shapes(machine=llvm.is_machine_ir(new))
    programs = [Program(text, shapes) for text in texts]
    generic = [text.startswith(b'"', op_bounds(text)[0]) for text in (old, new)]
    mixed_forms = generic[0] != generic[1] and language is MLIR
    del texts
    before, after = _sides(programs, generic, mixed_forms)
    pairs = Pairs(before, after, {v for name, v in shapes.free_names.items() if name.startswith(llvm.METADATA_PREFIX)})
    for old_lines, new_lines in skipped:
        pairs.link(old_lines, new_lines)
    match(pairs, locations)
    return Paired(classify(pairs, locations, mixed_forms), before, after, locations)


def _only_locations(text: bytes) -> bytes:
    """Between the locations of a line's arguments stand their names, which are no part of them."""
    return _VALUE.sub(b"%", text) if b"), %" in text else text


def _sides(programs: list[Program], generic: list[bool], mixed_forms: bool) -> Iterator[Side]:
    names = [[shape.name for shape in program.shapes] for program in programs]
    if mixed_forms:  # Custom form writes `return` for "func.return".
        custom, spelled_out = (set(names[generic.index(form)]) for form in (False, True))
        short = {name: name.partition(b".")[2] for name in spelled_out - custom if name.partition(b".")[2] in custom}
        names = [list(map(short.get, side, side)) for side in names]
    for program, side_names, is_generic in zip(programs, names, generic, strict=True):
        forms: list[Hashable] = list(program.shapes)
        if mixed_forms:
            forms = [name or shape for name, shape in zip(side_names, program.shapes, strict=True)]
        yield Side(program, side_names, forms, is_generic)


def _blank_equal_functions(texts: list[bytes], language: Language) -> list[tuple[range, range]]:
    """Empties the functions that are the same to the byte, keeping their newlines, and gives their lines."""
    found = [dict(_functions(text, language)) for text in texts]
    equal = found[0].keys() & found[1].keys()
    lines: list[dict[int, range]] = [{}, {}]
    for side, text in enumerate(texts if equal else ()):
        parts, position, line = [], 0, 0
        for digest, (start, end) in sorted(found[side].items(), key=lambda item: item[1]):
            if digest in equal:
                first = line + text.count(b"\n", position, start)
                line = first + text.count(b"\n", start, end)
                lines[side][digest] = range(first, line)
                parts += [text[position:start], b"\n" * (line - first)]
                position = end
        texts[side] = b"".join([*parts, text[position:]])
    return [(lines[0][digest], lines[1][digest]) for digest in equal]


def _functions(text: bytes, language: Language) -> Iterator[tuple[int, tuple[int, int]]]:
    start, end = op_bounds(text + b"\n")
    if (
        language is not MLIR
    ):  # Numbered metadata is defined outside the function, so equal text would not prove equal IR.
        entries = [entry for entry in llvm_functions(text) if text.find(b"$", entry.start, entry.end) < 0]
    elif text.find(b"\n  %", start, end) < 0:  # Otherwise a function might use a value from outside.
        entries = list(inner_ops(text, start, end, 0))
        if len(entries) == 1 and holds_symbols(entries[0].op):
            entries = list(inner_ops(text, entries[0].start, entries[0].end, 2))
    else:
        entries = []
    for entry in entries:
        yield xxh3_64_intdigest(memoryview(text)[entry.start : entry.end]), (entry.start, entry.end)


def _without_spelling(result: Diff, old: bytes, new: bytes, spliced: bool) -> Diff:
    """The order of aliases and blobs means nothing, nor do the aliases of locations, which show at their uses."""
    kinds = [bytearray(result.before_kinds), bytearray(result.after_kinds)]
    partners = [result.before_partners, result.after_partners]
    bounds = [op_bounds(text) for text in (old, new)]
    spliced = spliced or bool(bounds[0][0]) != bool(bounds[1][0])
    for side, (text, (start, end)) in enumerate(zip((old, new), bounds, strict=True)):
        outside = [
            *enumerate(text[:start].splitlines()),
            *enumerate(text[end:].splitlines(), text.count(b"\n", 0, end)),
        ]
        for line, content in outside:
            kind = kinds[side][line]
            if kind == MOVED or content.startswith(b"#loc") or (spliced and kind in (ADDED, REMOVED)):
                kinds[side][line], partners[side][line] = SPELLING, -1
    return result._replace(before_kinds=bytes(kinds[0]), after_kinds=bytes(kinds[1]))
