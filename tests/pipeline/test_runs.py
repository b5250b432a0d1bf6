"""Each rule for where a compile ends, on the smallest log that needs it, and on the nearest log that it must spare."""

import pytest

from irstep.certainty import Certainty
from irstep.pipeline.paths import path_text
from irstep.pipeline.steps import Caveat
from tests.helpers import constant, dump, function, module, read, statuses


def runs(*parts):
    return [step.run for step in read("".join(parts)).steps]


def ops(dialect, count=6, name="f", arguments="%x: i32"):
    return function(*(f"%{n} = {dialect}.op{n} %x" for n in range(count)), name=name, arguments=arguments)


def named(name, *inner):
    return module(*inner).replace("module", f"module @{name}", 1)


def before(name, ir):
    return dump(name, ir, "Before")


ONE = module(ops("toy"))
LLVM = "; *** IR Dump After SROAPass on f ***\ndefine void @f() {\n  ret void\n}\n"


def scoped(text):
    return text.replace(") //----- //", ") ('builtin.module' operation) //----- //")


@pytest.mark.parametrize(
    "parts",
    [
        (dump("A", ONE), "Stack dump:\n0.\tProgram arguments: mlir-opt\n", dump("B", ONE)),
        (dump("A Failed", ONE), dump("B", ONE)),
        (dump("A", ONE), LLVM),
        (dump("A", ONE), scoped(dump("B", ONE))),
        (LLVM, "*** IR Dump At Start ***\n; ModuleID = 'a'\n", LLVM),
    ],
    ids=["crash", "failure", "llvm", "scope", "start"],
)
def test_what_one_compile_never_prints_proves_a_new_run(parts):
    log = read("".join(parts))
    last = log.steps[-1]
    assert (last.run, log.certainty(last)) == (2, Certainty.PROVEN_BY_LOG)


def test_the_passes_around_a_failed_one_fail_in_the_same_run():
    assert runs(dump("A Failed", ONE), dump("Outer Failed", ONE)) == [1, 1]


def test_writers_that_take_turns_keep_their_own_runs():
    def by(writer, text):
        return "".join(f"[gw{writer}] {line}\n" for line in text.splitlines())

    inputs = [module(constant(1)), module(constant(2))]
    for when in (["After"], ["Before", "After"]):
        log = read("".join(by(n, dump(name, inputs[n], each)) for name in "AB" for each in when for n in (0, 1)))
        assert [step.run for step in log.steps] == [1, 2, 1, 2]
        assert statuses(log)[2:] == ["unchanged"] * 2


NEW_RUNS = {
    "another name": [dump("A", named("g1", constant(1))), dump("A", named("g2", constant(2)))],
    "another name, unseen pass": [before("A", named("g1", constant(1))), before("A", named("g2", constant(2)))],
    "a name where there was none": [dump("A", module(constant(1))), dump("A", named("g2", constant(2)))],
    "another name and other ops": [dump("A", named("g1", ops("toy"))), dump("B", named("g2", ops("arith")))],
    "the first input again, larger": [dump("A", ONE), dump("B", module(ops("toy", 5))), dump("A", ONE)],
    "the first input again, smaller": [dump("A", ONE), dump("B", module(ops("toy", 7))), dump("A", ONE)],
    "other signatures": [dump("A", ONE), dump("A", module(ops("toy", arguments="%x: f32")))],
    "the first dialect again": [dump("A", ONE), dump("B", module(ops("llvm"))), dump("A", module(ops("toy", 5)))],
    "an unknown function": [dump("A", ops("toy")), dump("B", ONE), dump("A", ops("toy", name="g"))],
    "the first function again": [
        before("A", ops("toy")),
        before("B", module(ops("toy", name="g"), ops("toy"))),
        before("C", module(ops("toy", name="g"))),
        before("A", ops("toy")),
    ],
    "other symbols, and more": [dump("A", ONE), dump("B", module(ops("arith", name="g"), ops("scf", name="h")))],
    "other symbols, a pass again": [dump("A", ONE), dump("B", ONE), dump("B", module(ops("arith", name="g")))],
    "other symbols, no pass between": [dump("A", ONE), before("B", module(ops("arith", name="g")))],
}
SAME_RUNS = {
    "a pass names the module": [before("A", module(constant(1))), before("A", named("g", constant(1)))],
    "a clean-up folds back": [dump("CSE", ONE), dump("B", module(ops("toy", 7))), dump("CSE", ONE)],
    "an unseen pass folds back": [before("A", ONE), before("B", module(ops("toy", 7))), before("A", ONE)],
    "a pass undoes an edit": [dump("A", ONE), dump("B", ONE.replace("op3", "other")), dump("A", ONE)],
    "an unseen pass retypes": [before("A", ONE), before("A", module(ops("toy", arguments="%x: f32")))],
    "only argument names differ": [dump("A", ONE), dump("A", module(ops("toy", arguments="%x: i32 {toy.a}")))],
    "a third dialect": [dump("A", ONE), dump("B", module(ops("scf"))), dump("A", module(ops("llvm")))],
    "a later pass retypes": [dump("A", ONE), dump("B", module(ops("toy", arguments="%x: f32")))],
    "an unseen pass adds a function": [before("A", ops("toy")), before("B", ONE), before("A", ops("toy", name="g"))],
    "other symbols, the same ops": [dump("A", ONE), dump("B", module(ops("toy", name="g"), ops("toy", name="h")))],
    "one symbol stays": [dump("A", ONE), dump("B", module(ops("arith", name="g"), ops("scf")))],
}


@pytest.mark.parametrize("case", NEW_RUNS)
def test_a_run_that_likeness_starts_says_so(case):
    log = read("".join(NEW_RUNS[case]))
    *earlier, last = log.steps
    assert {step.run for step in earlier} == {1}
    assert (last.run, log.certainty(last), last.caveats) == (2, Certainty.INFERRED, (Caveat.NEW_RUN,))


@pytest.mark.parametrize("case", SAME_RUNS)
def test_what_a_pass_can_do_starts_no_run(case):
    assert {(step.run, step.caveats) for step in read("".join(SAME_RUNS[case])).steps} == {(1, ())}


@pytest.mark.parametrize("when", ["After", "Before"])
def test_a_pass_that_renames_and_lowers_every_function_stays_in_its_run_and_says_so(when):
    lowered = module("llvm.func @malloc(i64)\n", ops("arith", name="main"))
    log = read(dump("A", ONE, when) + dump("B", lowered, when))
    last = log.steps[-1]
    assert (last.run, last.caveats, log.certainty(last)) == (1, (Caveat.SAME_RUN,), Certainty.INFERRED)


def test_both_dumps_prove_a_renaming():
    log = read(before("A", ONE) + dump("A", module(ops("arith", name="g"), ops("scf", name="h"))))
    assert [(step.run, log.certainty(step)) for step in log.steps] == [(1, Certainty.PROVEN_BY_LOG)]


OUTER = module(ops("toy"), ops("toy", name="g"))
JOB = module(ops("arith", 30, name="job"))


def test_a_compile_that_goes_on_after_one_inside_it_says_so():
    log = read(dump("A", OUTER) + dump("Inner", JOB) + dump("More", JOB) + dump("Jit", OUTER))
    assert [step.run for step in log.steps] == [1, 2, 2, 1]
    assert log.steps[-1].caveats == (Caveat.RESUMED_RUN,)


def test_the_steps_of_a_compile_inside_a_pass_are_its_children():
    log = read(before("A", OUTER) + dump("A", OUTER) + before("Jit", OUTER) + before("I", JOB) + dump("Jit", OUTER))
    assert [(step.run, step.parent and step.parent.name) for step in log.steps] == [(1, None), (1, None), (2, "Jit")]


def test_the_first_pass_again_does_not_go_back_to_an_earlier_run():
    assert runs(dump("A", OUTER), dump("Inner", JOB), dump("A", OUTER)) == [1, 2, 3]


def test_an_error_above_a_runs_first_dump_is_that_dumps_if_it_failed():
    error = "in.mlir:1:1: error: no\n"
    assert [step.name for step in read(dump("A", ONE) + error + dump("A Failed", JOB)).steps] == ["A", "A"]
    assert [step.name for step in read(dump("A", ONE) + error + dump("A", JOB)).steps] == ["A", None, "A"]


def test_inner_modules_that_are_printed_first_join_the_module_around_them():
    inner = [named("a", constant(1)), module(ops("toy", name="g"))]
    log = read("".join(dump("A", each) for each in inner) + dump("B", module(*inner)) + dump("C", inner[0]))
    assert [(step.run, path_text(log.path(step))) for step in log.steps] == [
        (1, "module/module @a"),
        (1, "module/module"),
        (1, "module"),
        (1, "module/module @a"),
    ]
    assert "changed" not in statuses(log)
    assert all(log.certainty(step).is_proven for step in log.steps)


def test_a_pass_that_wraps_the_module_ran_on_the_top_one():
    log = read(dump("A", ONE) + dump("WrapDeviceModule", module(ONE)))
    assert [step.on_top for step in log.steps] == [True, True]
    assert statuses(log)[1] == "changed"


def test_a_module_with_aliases_is_the_top_one_whatever_follows():
    log = read(dump("A", "#a = 1\n" + ONE) + dump("B", module(ONE)))
    assert [step.on_top for step in log.steps] == [True, True]


def test_a_module_that_gains_an_inner_copy_is_still_the_top_one():
    log = read(dump("A", ONE) + dump("B", module(ONE, ops("toy"))))
    assert [step.on_top for step in log.steps] == [True, True]


def test_inner_modules_with_the_same_function_each_find_their_own_place():
    inner = [module(ops("toy")), module(ops("toy", arguments="%x: f32")), module(constant(1, "g"))]
    log = read("".join(dump("A", each) for each in inner) + dump("B", module(*inner, constant(2))))
    assert [log.path(step)[-1].position for step in log.steps] == [0, 1, 2, 0]
    assert {step.run for step in log.steps} == {1}


def test_the_first_pass_on_another_kind_of_op_is_not_the_start_of_the_pipeline():
    assert runs(dump("A", ONE), dump("A", ops("toy", name="made_unseen"))) == [1, 1]


def test_an_error_below_a_failed_dump_belongs_to_that_step():
    assert [step.name for step in read(dump("A Failed", ONE) + "in.mlir:1:1: error: no\n").steps] == ["A"]


def test_a_module_of_another_name_is_another_compile_however_alike():
    first, second = named("jit_f", constant(1)), named("jit_g", constant(2))
    assert runs(dump("Inliner", first), dump("Shapes", second)) == [1, 2]


def test_a_new_pass_may_rename_the_module_and_nothing_else():
    first, second = named("a", constant(1)), named("b", constant(1))
    assert runs(dump("Inliner", first), dump("Rename", second)) == [1, 1]


@pytest.mark.parametrize(("name", "expected"), [("ConvertToyToLLVM", [1, 1]), ("Inliner", [1, 2])])
def test_a_lowering_may_rename_the_only_function_and_add_another(name, expected):
    lowered = module(ops("llvm", name="entry"), ops("llvm", name="wrapper"))
    assert runs(dump("CSE", module(ops("toy"))), dump(name, lowered)) == expected


def test_a_second_failure_on_a_module_of_other_functions_is_another_compile():
    first, second = module(constant(1, "f")), module(constant(1, "g"))
    assert runs(dump("A Failed", first), dump("Parent Failed", first), dump("B Failed", second)) == [1, 1, 2]


def test_an_llvm_module_of_another_file_is_another_compile():
    text = "; *** IR Dump After P on [module] ***\n; ModuleID = '{}'\n\ndefine i32 @main() {{\n  ret i32 {}\n}}\n"
    assert runs(text.format("a.c", 1), text.format("a.c", 2), text.format("b.c", 2)) == [1, 1, 2]
