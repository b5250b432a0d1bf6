import pytest

from irstep.pipeline.growth import growth_of
from tests.helpers import constant, dump, function, module, raw, read


@pytest.mark.parametrize("name", ["22-after", "22-both", "22-scope", "iree-both", "opt-after"])
def test_growth_is_the_difference_of_the_two_sides_in_lines(name):
    log = read(raw(name))
    changed = [step for step in log.steps if log.status(step) == "changed"]
    expected = [
        log.texts.expanded(step.after).count(b"\n") - log.texts.expanded(step.before).count(b"\n") for step in changed
    ]
    assert [growth_of(log, step) for step in changed] == expected
    assert any(expected)


def test_a_pass_on_the_module_is_not_given_the_growth_of_its_functions():
    longer = function("%0 = arith.constant 1 : i32", "%1 = arith.addi %0, %0 : i32", "return")
    both = module(longer, constant(2, "g"))
    log = read(dump("First", module(constant(1))) + dump("Grow", longer) + dump("Outline", both))
    assert [growth_of(log, step) for step in log.steps] == [0, 1, 4]


def test_an_attribute_of_several_lines_is_as_long_with_an_alias_as_without():
    tall = "#util.composite<8xi8, [\n    dense<1> : tensor<4xi8>,\n]>"
    aliased = module(function("%0 = toy.a #composite", "%1 = toy.b #composite1"), aliases=f"#composite = {tall}\n")
    alone = function(f"%0 = toy.a {tall}", "%1 = toy.c #composite1")
    log = read(dump("First", aliased) + dump("Rename", alone))
    assert (log.status(log.step(2)), growth_of(log, log.step(2))) == ("changed", 0)
