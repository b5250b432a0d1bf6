"""The smallest log for each finer condition in making steps and runs."""

from tests.helpers import constant, dump, function, module, read, statuses

ERROR = "a.mlir:1:1: error: no\n"


def runs(*parts):
    return [step.run for step in read("".join(parts)).steps]


def test_an_error_below_a_failed_dump_is_that_step_s_own():
    assert statuses(read(dump("A Failed", constant(1)) + ERROR)) == ["failed"]


def test_the_first_pass_starts_no_run_when_it_comes_round_on_another_kind_of_op():
    lowered = function("llvm.return").replace("func.func", "llvm.func").replace("@f", "@g")
    assert runs(dump("CSE", module(constant(1))), dump("CSE", lowered)) == [1, 1]


def test_a_cut_dump_is_no_result_of_the_pass_before_it():
    log = read(dump("A", constant(1), "Before") + dump("B", "func.func @f() {\n  toy.a\n", "Before"))
    assert log.step(1).after is None


def test_a_pass_s_own_progress_dump_may_have_other_locations():
    inside = "// -----// Tile internal IR Dump After: Plan\n" + module(function('toy.a loc("b")'))
    log = read(dump("Tile", module(function('toy.a loc("a")')), "Before") + inside)
    assert statuses(log)[1] == "unchanged"
