"""Compilers word the same complaint in many ways."""

import pytest

from tests.analysis.why_helpers import error, only_failure, why
from tests.helpers import dump, function

START = function("%0 = toy.constant 1 : i32", "return")
IR = function("%0 = toy.constant 1 : i32", "%1 = toy.big : f32", "toy.use %0, %1 : i32", "return")


def failing(message):
    return dump("Start", START) + dump("Grow", IR) + message + dump("Check Failed", IR)


@pytest.mark.parametrize("words", ["operand number 1", "return operand 1 ('f32')", "operand index 1"])
def test_a_numbered_operand(words):
    message = error("toy.use", '"toy.use"(%0, %1) : (i32, f32) -> ()', f"op has a bad {words}")
    assert [cause["operation"] for cause in only_failure(failing(message))["causes"]] == ["toy.big"]


def test_a_constant_that_is_called_unsupported_has_a_live_user():
    failure = only_failure(failing("a.mlir:1:1: error: 'toy.constant' op is not supported\n"))
    assert [cause["operation"] for cause in failure["causes"]] == ["toy.use"]


@pytest.mark.parametrize("container", ["func.func", "builtin.module"])
def test_a_note_names_the_op_inside_a_container_in_words(container):
    message = f"a.mlir:1:1: error: '{container}' op needs too much room\n\na.mlir:2:1: note: taken by 'toy.big'\n"
    failure = only_failure(failing(message))
    assert (failure["operation"], failure["introduced_by"]) == ("toy.big", "Grow")


def test_past_the_limit_on_tracing_the_quoted_source_line_gives_the_op():
    message = "a.mlir:1:1: error: no\n  toy.a %x\n  ^\n"
    log = "".join(message + dump("Check Failed", function("toy.a %x", name=f"f{index}")) for index in range(30))
    last = why(log)["failures"][-1]
    assert (last["operation"], last["operation_certainty"]) == ("toy.a", "inferred")
    assert "first 25" in last["origin_note"]


def causes_in(ir, message):
    return [cause["operation"] for cause in only_failure(message + dump("Check Failed", ir))["causes"]]


def test_the_arguments_of_a_condition_follow_the_condition():
    ir = function("%0 = toy.first", "%1 = toy.second", "scf.condition(%x) %0, %1")
    message = error("scf.condition", '"scf.condition"(%arg0, %0, %1)', "Condition arg #1 is not equivalent")
    assert causes_in(ir, message) == ["toy.second"]


def test_where_several_ops_fit_no_maker_is_left_out_but_those_of_the_wrong_kind():
    ir = function("%0 = toy.first", "%1 = toy.second", "toy.use %y", "toy.use %0", "toy.use %1")
    assert causes_in(ir, error("toy.use", '"toy.use"(%7)', "operand #0 is bad")) == ["toy.first", "toy.second"]
    assert causes_in(ir, error("toy.use", '"toy.use"(%arg1)', "operand #0 is bad")) == ["func.func"]
