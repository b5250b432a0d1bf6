import pytest

from irstep.rerun.embedded import embedded_reproducer
from tests.helpers import LOGS, read


@pytest.mark.parametrize("prefix", [b"2030-01-01T10:00:00.1Z ", b"[rank0]: ", b"E   "])
def test_a_reproducer_under_a_prefix_reads_like_a_bare_one(prefix):
    data = (LOGS / "reruns/triton-reproducer.log").read_bytes()
    bare, wrapped = read(data), read(b"".join(prefix + line for line in data.splitlines(keepends=True)))
    expected = embedded_reproducer(bare, bare.step(1))
    assert b"tt.dot" in expected.text
    assert embedded_reproducer(wrapped, wrapped.step(1)) == expected
