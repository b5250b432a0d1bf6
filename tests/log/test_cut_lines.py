"""A log that stops inside a dump's last line never shows that dump as a change."""

import pytest

from tests.helpers import dump, read, statuses

MLIR = dump("A", 'module {\n} loc("a":1:1)\n')
LLVM = (
    "*** IR Dump After A on [module] ***\n; ModuleID = 'a'\n\ndeclare void @g()\n\ndefine void @f() {\n  ret void\n}\n"
)
MACHINE = "# *** IR Dump After A (a) ***:\n# Machine code for function f: IsSSA\n\n# End machine code for function f.\n"


@pytest.mark.parametrize(
    ("whole", "last_words"),
    [
        (MLIR, "} l"),
        (MLIR, "} loc"),
        (LLVM, "declare void @g"),
        (LLVM, "define void @f()"),
        (MACHINE, "End machine code for"),
    ],
)
def test_a_cut_last_line(whole, last_words):
    cut = whole[: whole.index(last_words) + len(last_words)]
    assert statuses(read(whole + cut))[-1] == "unfinished"
