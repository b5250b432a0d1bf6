"""The header lines that MLIR and LLVM print above a dump of IR."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from irstep.log.wrappers import without_terminal_noise

When = Literal["Before", "After", "Start", "Inside"]

MARKER = b"Dump"
"""Every header holds this, even where a web page has turned its spaces into no-break ones."""

_MLIR = re.compile(rb"// -----// IR Dump (Before|After) (.*?) //----- //")
_INSIDE = re.compile(rb"// -----// (\w+) internal IR Dump (?:Before|After):? ([^|(]*[^|( ])(?: \('.*\))?")
_STARS = re.compile(
    rb"(// |; |# (?=.*\*\*\*:))?\*\*\* IR Dump (Before|After|At Start) ?(.*?) ?\*\*\*"
    rb"(?::|( \('[^']*' operation[^)]*\)))?"
)
_MARKDOWN = re.compile(rb"#{1,6} IR Dump (Before|After) ([^|]*[^| ])")
_SCOPE = re.compile(r" \('([^']*)' operation(?:: @(.*))?\)$")
_WITH_OPTIONS = re.compile(r"(.*?): ([^\s{]*?|unknown<.*?>)(?:\{(.*)\})?$")
_WITH_ARGUMENT = re.compile(r"(.*) \(([^\s()]*)\)$")
_LLVM_VERDICT = re.compile(r" (omitted because no change|filtered out|\(invalidated\))$")
_LLVM_UNIT = re.compile(r"(.*?) on (\[module\]|\(.*\)|[Ll]oop .*|\S+)$")
_REWRITE_DUMPS = (b"Pattern Application", b"Successful Folding")


class Header(NamedTuple):
    when: When
    """`Start` is LLVM's dump of the input; `Inside` is a dump that a pass prints of its own progress."""
    name: str
    argument: str | None = None
    options: str | None = None
    """None in the header forms that never show them."""
    failed: bool = False
    scope: tuple[str, str] | None = None
    """The op's name and symbol under module scope, where the body is the whole module."""
    llvm: bool = False
    unit: str = ""
    """What an LLVM pass ran on."""
    verdict: str = ""

    @property
    def has_body(self) -> bool:
        return self.verdict in ("", "(invalidated)")


class HeaderLine(NamedTuple):
    header: Header
    lead: bytes
    trail: bytes


@lru_cache(maxsize=4096)
def parse_header(raw_line: bytes) -> HeaderLine | None:
    line = without_terminal_noise(raw_line)
    if found := _MLIR.search(line):
        header = _mlir(found[1], found[2])
    elif found := _INSIDE.search(line):
        header = Header("Inside", _text(found[2]))
    elif found := _STARS.search(line):
        if found[3] in _REWRITE_DUMPS:
            return None
        header = _mlir(found[2], found[3] + (found[4] or b"")) if found[1] == b"// " else _llvm(found[2], found[3])
    elif found := _MARKDOWN.search(line):
        header = _mlir(found[1], found[2])
    else:
        return None
    lead, trail = line[: found.start()], line[found.end() :]
    in_string = (lead.count(b'"') - lead.count(b'\\"')) % 2 and b'"' in trail
    if in_string or b"CHECK" in lead or not header.name:
        return None
    return HeaderLine(header, lead, trail)


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _when(word: bytes) -> When:
    return "Before" if word == b"Before" else "After"


def _mlir(when: bytes, title: bytes) -> Header:
    """Reads from the right, since a pass's name is free text."""
    name, argument, options, scope = _text(title), None, None, None
    if found := _SCOPE.search(name):
        name, scope = name[: found.start()], (found[1], found[2] or "")
    if found := _WITH_OPTIONS.match(name):
        name, argument, options = found[1], found[2], found[3] or ""
    elif found := _WITH_ARGUMENT.match(name):
        name, argument = found[1], found[2]
    if not argument or argument.startswith("unknown<"):
        argument = None
    return Header(_when(when), name.removesuffix(" Failed"), argument, options, name.endswith(" Failed"), scope)


def _llvm(when: bytes, title: bytes) -> Header:
    if when == b"At Start":
        return Header("Start", "input", llvm=True)
    name, argument, unit, verdict = _text(title), None, "", ""
    if found := _LLVM_VERDICT.search(name):
        name, verdict = name[: found.start()], found[1]
    if found := _LLVM_UNIT.match(name):
        name, unit = found[1], found[2]
    if found := _WITH_ARGUMENT.match(name):
        name, argument = found[1], found[2] or None
    return Header(_when(when), name, argument, llvm=True, unit=unit, verdict=verdict)
