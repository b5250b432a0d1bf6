"""On real IR of many dialects and languages: rewire any one operand and it shows; renumber all and nothing does.

The diff and the status must both see it so. Uses are found here by rules of this file's own, not by irstep's reader.
"""

import lzma
import random
import re
from functools import cache

import pytest

from irstep.diff.diff import diff_ops
from irstep.ir.compare import same_ir
from irstep.ir.outline import op_bounds
from irstep.ir.units import with_aliases_expanded
from irstep.syntax.language import LLVM_IR, MACHINE_IR, MLIR
from tests.helpers import LOGS, raw

DIALECTS = LOGS / "dialects"
STRING_OR_COMMENT = r'"(?:[^"\\\n]|\\.)*"| // .*|; .*'
NAMES = {
    MLIR: r"[%^][\w$.-]+",
    LLVM_IR: r"%\d+|^\d+(?=:)",
    MACHINE_IR: r"%\d+(?![\d.]*%)|%bb\.\d+|(?<![%\w])bb\.\d+",
}
NUMBERS = r"(?<=distinct\[)\d+|(?<=[!#])(?<!\w#)\d+"
FUNCTION = re.compile(r" *(?:\S*func\b|define |hw\.module|pdl\.pattern|omp\.decl|transform\.named|# Machine)")


def machine_function(log, after):
    return re.search(rf"After {after}.*\n((?s:.*?)# End machine code.*\n)", log)[1]


@cache
def samples():
    found = {path.stem: (path.read_text(), MLIR) for path in [*DIALECTS.glob("*.mlir"), DIALECTS / "inputs/circt.mlir"]}
    triton = re.findall(r"(?ms)^module .*?^}.*?\n", raw("triton-3.2").decode())
    found["triton"] = next(text for text in triton if "tt.load" in text), MLIR
    module = (DIALECTS / "debug.ll").read_text()
    found["llvm-module"] = module, LLVM_IR
    found["llvm-function"] = re.search(r"(?ms)^define .*?^}\n", module)[0], LLVM_IR
    llc = lzma.decompress((DIALECTS / "llc.log.xz").read_bytes()).decode()
    found["machine-ssa"] = machine_function(llc, "RegBankSelect"), MACHINE_IR
    found["machine-not-ssa"] = machine_function(llc, "Two-Address"), MACHINE_IR
    found["machine-numbered"] = machine_function(llc, "Register Coalescer"), MACHINE_IR
    return {name: (text.rstrip("\n") + "\n", language) for name, (text, language) in found.items()}


def in_code(pattern, text):
    return [found for found in re.finditer(f"{STRING_OR_COMMENT}|({pattern})", text, re.M) if found[1]]


def replaced(pattern, replacement, text):
    return re.sub(f"{STRING_OR_COMMENT}|({pattern})", lambda m: replacement(m[1]) if m[1] else m[0], text, flags=re.M)


def renumbered(text, language, seed):
    numbers = random.Random(seed).sample(range(1000, 9000), 2000)
    fresh = cache(lambda name: numbers.pop())
    if language is MLIR:
        text = replaced(NAMES[MLIR], lambda name: f"{name[0]}n{fresh(name)}", text)
    elif language is LLVM_IR:
        # The arguments and the entry block keep their numbers, as they must in valid IR.
        shuffle = lambda digits: digits[0] if int(digits[0]) < 4 else str(fresh(digits[0]))  # noqa: E731
        text = replaced(NAMES[LLVM_IR], lambda name: re.sub(r"\d+", shuffle, name), text)
    else:
        text = replaced(NAMES[language], lambda name: re.sub(r"\d+", str(fresh(name.lstrip("%"))), name), text)
    return replaced(NUMBERS, lambda number: str(fresh("number " + number)), text)


def split_results(line, language):
    """The offset in the line from which its names are not results."""
    if language is MACHINE_IR:
        found = re.match(r"[^=]*? = |(?:\d+B\t)?bb\.\d+", line)
    else:
        found = re.match(r" *%[\w$.:, %-]+ = |\d+:| *\^.*", line)
    return found.end() if found else 0


def kind(name):
    return re.match(r"%bb\.|.", name)[0]


def uses(text, language):
    """Each use: its line, its match there, and the names of its kind that its function defines at the top level."""
    lines = text.split("\n")
    starts = [number for number, line in enumerate(lines) if FUNCTION.match(line)]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        margin = len(lines[start]) - len(lines[start].lstrip())
        outer = {found[1] for found in in_code(NAMES[language], lines[start])}
        for line in lines[start + 1 : end]:
            if language is not MLIR or re.match(f" {{{margin}}}(?:  %|\\^)", line):
                outer.update(found[1] for found in in_code(NAMES[language], line[: split_results(line, language)]))
        outer = sorted(name if name[0] in "%^" else "%" + name for name in outer)
        for number in range(start + 1, end):
            line = lines[number]
            may_define = language is MLIR and (line.endswith("{") or "while(" in line)
            for found in in_code(NAMES[language], line):
                if found.start() >= split_results(line, language) and (not may_define or found[1] in outer):
                    yield number, found, [name for name in outer if kind(name) == kind(found[1]) and name != found[1]]


def differing(before, after, language):
    """The rows that differ. The status must agree."""
    texts = before.encode(), after.encode()
    rows = [(row["before"], row["after"], row["kind"]) for row in diff_ops(*texts, language).rows()]
    rows = [row for row in rows if row[2] != "same"]
    if language is MLIR:
        texts = [with_aliases_expanded(text[slice(*op_bounds(text))], text) for text in texts]
    assert same_ir(*texts, language) == (not rows)
    return rows


@pytest.mark.parametrize("name", sorted(samples()))
def test_renumbering_everything_shows_nothing(name):
    text, language = samples()[name]
    for seed in range(3):
        after = renumbered(text, language, seed)
        assert after != text
        assert differing(text, after, language) == []


@pytest.mark.parametrize("name", sorted(samples()))
def test_rewiring_any_one_operand_shows_on_its_line_alone(name):
    text, language = samples()[name]
    lines = text.split("\n")
    choices = random.Random(name)
    candidates = [use for use in uses(text, language) if use[2]]
    assert len(candidates) > 10
    for number, found, others in choices.sample(candidates, min(len(candidates), 40)):
        line = lines[number][: found.start()] + choices.choice(others) + lines[number][found.end() :]
        after = renumbered("\n".join([*lines[:number], line, *lines[number + 1 :]]), language, number)
        assert differing(text, after, language) == [(number + 1, number + 1, "changed")], (lines[number], line)
