"""What holds for any diff, tried on the IR of real compilers."""

import random
import re
from functools import cache

from hypothesis import assume, given
from hypothesis import strategies as st

from irstep.analysis.sides import sides_of
from irstep.diff.diff import diff_lines, diff_ops
from irstep.diff.layout import arrange
from tests.helpers import raw, read

NAMES = ["forward", "torch-located", "iree-both", "traces", "22-generic"]
USE = re.compile(rb"(= arith\.\w+ )(%[\w.-]+), (?!\2\b)(%[\w.-]+)")


@cache
def changed_steps(*names):
    logs = [read(raw(name)) for name in names]
    return [sides_of(log, step) for log in logs for step in log.steps if log.status(step) == "changed"]


def any_ir():
    return st.sampled_from(changed_steps(*NAMES)).map(lambda sides: sides.after)


def renamed(text, seed):
    aliases = set(re.findall(rb"(?m)^(#\w+) = ", text))
    names = sorted(set(re.findall(rb"[%^][\w$.-]+", re.sub(rb'"[^"\n]*"', b"", text))) | aliases)
    numbers = random.Random(seed).sample(range(len(names)), len(names))
    new = {
        n: n[:1] + (b"loc" if n.startswith(b"#loc") else b"n") + b"%d" % k for n, k in zip(names, numbers, strict=True)
    }
    return re.sub(rb'"[^"\n]*"|[%^][\w$.-]+|#\w+(?![.<\w])', lambda found: new.get(found[0], found[0]), text)


def differing(diff):
    return [(row["before"], row["after"], row["kind"]) for row in diff.rows() if row["kind"] != "same"]


@given(any_ir(), st.integers())
def test_any_consistent_renaming_gives_an_empty_diff(text, seed):
    assert differing(diff_ops(text, renamed(text, seed))) == []


@given(any_ir(), st.integers(0), st.sampled_from(["swap", "digit", "name", "delete"]))
def test_any_single_real_edit_shows(text, choice, edit):
    pattern, replacement = {
        "swap": (USE, rb"\1\3, \2"),
        "digit": (rb"(constant(?:\.int)? )(\d)", rb"\g<1>9\2"),
        "name": (rb"(= [a-z]+\.)(\w)", rb"\1x\2"),
        "delete": (rb"^ +%.* = .*[^{]$", b""),
    }[edit]
    lines = text.split(b"\n")
    candidates = [number for number, line in enumerate(lines) if line.startswith(b" ") and re.search(pattern, line)]
    assume(candidates)
    at = candidates[choice % len(candidates)]
    lines[at : at + 1] = filter(None, [re.sub(pattern, replacement, lines[at], count=1)])
    shown = differing(diff_ops(text, renamed(b"\n".join(lines), choice)))
    assert shown
    if edit in ("swap", "digit"):
        assert [after for _, after, _ in shown] == [at + 1]


@given(st.sampled_from(changed_steps(*NAMES, "opt-both", "llc-after", "opt-diff")), st.booleans())
def test_the_rows_reproduce_both_sides(sides, exact):
    diff = diff_lines(sides.before, sides.after) if exact else sides.diff()
    for key, column, text in (("before", 0, sides.before), ("after", 1, sides.after)):
        count = text.count(b"\n")
        assert sorted(row[key] for row in diff.rows() if row[key]) == list(range(1, count + 1))
        for view in ("split", "unified"):
            assert [line for line in arrange(diff, view)[column] if line >= 0] == list(range(count))
