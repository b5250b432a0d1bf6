"""What `make fuzz` has found, cut down."""

import pytest

from tests.fuzz_targets import TARGETS

FINDINGS = {
    "an error inside a dump, with nothing after it": (
        "scanner",
        b"// -----// IR Dump After A Failed //----- //\nt.f @f {\n}\n"
        b"// -----// IR Dump After B //----- //\nt.f @g {\n  t.a\nx:1: error: e\n}\n"
        b"// -----// IR Dump Before C //----- //\nt.f @g {\n}\n",
    ),
    "a pause just after a stray line in an LLVM function": (
        "scanner",
        b"*** IR Dump After A on f ***\ndefine void @f() {\nStray line\n  ret void ; " + b"-" * 43 + b"\n}\n",
    ),
    "an op closes while its pattern is open": (
        "trace",
        b"Legalizing operation : 'a.b'(0x1) {\n* Pattern : 'a.b -> ()' {\n} -> SUCCESS\n",
    ),
}


@pytest.mark.parametrize("name", FINDINGS)
def test_finding(name):
    target, data = FINDINGS[name]
    assert TARGETS[target](data) is None  # The target makes the assertions.
