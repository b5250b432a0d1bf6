"""Among writers that take turns, an error goes to a step of the writer that printed it."""

import pytest

from tests.analysis.why_helpers import why
from tests.helpers import constant, dump, read, statuses
from tests.log.test_scanner import read_in_pieces

IR = constant(1)
ERROR = "a.mlir:1:1: error: {}\n"
CRASH = "toy: a.cpp:3: void f(): Assertion `x' failed.\n"

CASES = {
    "its running pass": (
        [(0, dump("A", IR, "Before")), (1, dump("B", IR, "Before")), (0, CRASH), (1, dump("C", IR, "Before"))],
        [("A", "Assertion `x' failed")],
        ["failed", "unchanged", "unknown"],
    ),
    "after the last dump": (
        [(0, dump("A", IR, "Before")), (1, dump("B", IR, "Before")), (0, ERROR.format("x"))],
        [("A", "x")],
        ["failed", "unknown"],
    ),
    "its next Failed header": (
        [(0, dump("A", IR)), (0, ERROR.format("x")), (1, dump("B", IR)), (0, dump("C Failed", IR))],
        [("C", "x")],
        ["unknown", "unknown", "failed"],
    ),
    "two errors in one gap": (
        [(0, ERROR.format("x")), (1, ERROR.format("y")), (0, dump("A Failed", IR)), (1, dump("B Failed", IR))],
        [("A", "x"), ("B", "y")],
        ["failed", "failed"],
    ),
    "no pass of its own": (
        [(0, dump("A", IR)), (1, dump("B", IR, "Before")), (0, ERROR.format("x"))],
        [(None, "x")],
        ["unknown", "unknown", "failed"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_an_error_goes_to_its_own_writer(case):
    turns, failures, expected = CASES[case]
    data = "".join(f"[gw{writer}] {line}\n" for writer, text in turns for line in text.splitlines()).encode()
    assert [(each["pass"], each["message"]) for each in why(data)["failures"]] == failures
    for log in (read(data), read_in_pieces(data, range(40, len(data), 40), lambda: True)):
        assert statuses(log) == expected
        assert sum(span.end - span.start for step in log.steps for span in step.spans()) == len(data)
