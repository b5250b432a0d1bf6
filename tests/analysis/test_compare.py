import pytest

from irstep.analysis.compare import Comparison
from tests.helpers import dump, function, raw, read


def pipeline(*stages):
    return read("".join(dump(name, function(*lines)) for name, *lines in stages))


def test_compare_finds_the_first_pass_that_treats_the_same_op_differently():
    good = pipeline(("A", "toy.p %x"), ("B", "toy.p %x {n = 1}"), ("C", "toy.p %x {n = 2}"))
    bad = pipeline(("A", "toy.p %x", "toy.q"), ("B", "toy.p %x {n = 1}", "toy.q"), ("C", "toy.p %x {n = 3}", "toy.q"))
    comparison = Comparison(good, bad)
    assert comparison.inputs()[2].ops == {"toy.q": 1}
    assert comparison.divergence.at.first.name == "C"


def test_compare_blames_a_pass_that_only_one_pipeline_has():
    good = pipeline(("A", "toy.p"), ("C", "toy.p"))
    assert Comparison(good, pipeline(("A", "toy.p"), ("B", "toy.z"), ("C", "toy.z"))).divergence.at.second.name == "B"


@pytest.mark.parametrize("other", ["22-both", "22-threaded", "22-scope", "22-located", "22-changed", "22-before"])
def test_the_same_compile_printed_another_way_does_not_diverge(other):
    comparison = Comparison(read(raw("22-after")), read(raw(other)))
    assert not any(comparison.inputs()[2].counts) and comparison.divergence is None
