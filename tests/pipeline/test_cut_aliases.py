import re

import pytest

from irstep.pipeline.steps import Caveat
from tests.helpers import raw, read


def located_module():
    """A real dump with its location aliases."""
    dumps = re.split(rb"(?=// -----// IR Dump )", raw("22-located"))
    return next(each for each in reversed(dumps) if b"\n} loc(#loc)\n#loc" in each).rstrip() + b"\n"


@pytest.mark.parametrize("lines_lost", [1, 3])
def test_a_log_cut_among_the_last_aliases_is_unfinished_and_not_changed(lines_lost):
    whole = located_module()
    cut = b"".join(whole.splitlines(keepends=True)[:-lines_lost])
    log = read(whole + b"\n" + cut)
    assert log.status(log.steps[-1]) == "unfinished"
    assert Caveat.CUT_OFF in log.caveats(log.steps[-1])


def test_a_paste_with_all_its_aliases_trimmed_is_still_compared():
    trimmed = re.sub(rb"(?m)^#loc.*\n", b"", located_module())
    log = read(trimmed + b"\n" + trimmed.replace(b"@caller", b"@other"))
    assert log.status(log.steps[-1]) == "changed"
