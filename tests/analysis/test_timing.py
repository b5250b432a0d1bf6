import pytest

from irstep.analysis.timing import figures_of
from tests.helpers import raw, read


@pytest.mark.parametrize("name", ["22-timing", "22-timing-json"])
def test_every_step_gets_its_time(name):
    log = read(raw(name))
    figures = figures_of(log)
    assert len(figures) == len(log.steps)
    assert figures[1].shared and not figures[16].shared


def test_statistics():
    log = read(raw("iree-statistics"))
    assert figures_of(log)[1].statistics["num-cse'd"] == 1
