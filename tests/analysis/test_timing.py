import pytest

from irstep.analysis.timing import figures_of
from irstep.log.reports import read_times
from tests.helpers import raw, read
from tests.log.test_llvm_bodies import generated


@pytest.mark.parametrize("name", ["22-timing", "22-timing-json"])
def test_every_step_gets_its_time(name):
    log = read(raw(name))
    figures = figures_of(log)
    assert len(figures) == len(log.steps)
    assert figures[1].shared and not figures[16].shared


def test_statistics():
    log = read(raw("iree-statistics"))
    assert figures_of(log)[1].statistics["num-cse'd"] == 1


@pytest.mark.parametrize("name", ["opt-times", "llc-module-scope"])
def test_time_passes_gives_every_step_its_time(name):
    log = read(generated(name))
    figures = figures_of(log)
    assert [step.name for step in log.steps if step.number not in figures] == []


def test_the_uses_of_a_pass_are_put_back_in_the_order_of_the_pipeline():
    report = "  0.9 ( 9.0%)  0.3000 ( 3.0%)  Machine CSE #2\n  0.9 ( 9.0%)  0.1000 ( 1.0%)  4711  Machine CSE\n"
    assert read_times(report) == [("Machine CSE", 0.1), ("Machine CSE", 0.3)]
