"""However a compile's last lines say that it went wrong, `why` does not call it a success."""

import pytest

from tests.analysis.why_helpers import only_failure, screen, why
from tests.helpers import constant, dump, greedy_block, module

PASSES = dump("Inliner", module(constant(1))) + dump("CSE", module(constant(1)))
PYTEST = (
    ">       compile()\nE       toy.OutOfRoom: shared memory\n"
    + "captured output\n" * 20
    + "FAILED a.py::test_a\n=== 1 failed in 2.1s ===\n"
)


@pytest.mark.parametrize(
    ("ending", "outcome"),
    [
        ("FAILED a.py::test_a\n", "failed"),
        ("thread 'main' panicked at src/main.rs:4:5:\nno\n", "failed"),
        ('Exception in thread "main" java.lang.Oops\n', "failed"),
        ("ERROR: LoadError: the pass manager stopped\n", "failed"),
        ("[ERROR] cannot lower the module\n", "failed"),
        ("error[E001]: bad type\n", "failed"),
        ("a.mlir(3,4): error: no\n", "failed"),
        ("within split at my tests/a.mlir:6 offset :7:5: error: no\n", "failed"),
        ("##[error]Process completed with exit code 1.\n", "failed"),
        ("FAILED: model.vmfb\n", "failed"),
        ("Compilation failed.\n", "failed"),
        ("libc++abi: terminating due to uncaught exception of type std::bad_alloc\n", "crashed"),
        ("Process finished with exit code 139 (interrupted by signal 11: SIGSEGV)\n", "crashed"),
        ("double free or corruption (out)\n", "crashed"),
        ("*** stack smashing detected ***: terminated\n", "crashed"),
        ("Windows fatal exception: access violation\n", "crashed"),
        ("Command terminated by signal 9\n", "unfinished"),
        ("^C\n", "unfinished"),
        ("Process finished with exit code 0\n", "ok"),
        ("Error: 0.000012\n", "ok"),
        ("=== 3 passed, 1 xfailed in 2s ===\n", "ok"),
    ],
)
def test_last_lines(ending, outcome):
    assert why(PASSES + ending)["outcome"] == outcome


@pytest.mark.parametrize(
    "report",
    [PYTEST, "OutOfRoom    Traceback (most recent call last)\n----> 1 compile()\n\ntoy.OutOfRoom: shared memory\n"],
)
def test_an_exception_of_any_name_in_a_report(report):
    assert only_failure(PASSES + report)["message"] == "toy.OutOfRoom: shared memory"


def both(name, before, after):
    return dump(name, before, "Before") + dump(name, after)


ONE, TWO, OTHER = constant(1), constant(2), constant(1, "g")


@pytest.mark.parametrize(
    "log",
    [
        both("Fold", ONE, TWO) + dump("Stuck", TWO, "Before"),
        dump("Stuck", module(ONE), "Before") + both("Child", ONE, ONE),
        dump("Stuck", ONE, "Before") + both("Stuck", OTHER, OTHER),
    ],
    ids=["after passes that all changed the IR", "a parent", "another thread"],
)
def test_the_one_pass_without_an_after_dump_never_ended(log):
    failure = only_failure(log)
    assert (failure["kind"], failure["pass"], failure["certainty"]) == ("unfinished", "Stuck", "inferred")


@pytest.mark.parametrize(
    "log",
    [
        dump("Quiet", ONE, "Before") + both("Fold", ONE, TWO) + dump("Quiet", TWO, "Before"),
        dump("Fold", OTHER, "Before") + both("Fold", ONE, TWO),
    ],
)
def test_under_after_change_a_missing_after_dump_is_no_hang(log):
    assert why(log)["outcome"] == "ok"


GAVE_UP = "The pattern rewrite did not converge after scanning 3 times\n"


def test_a_pass_that_fails_silently_after_its_driver_gave_up():
    log = greedy_block("toy.a", 16, "ns::Spin") * 3 + GAVE_UP + dump("Tidy Failed", ONE)
    assert only_failure(log)["kind"] == "gave up"
    assert "Spin" in screen(log)
    assert "went on" not in screen(GAVE_UP + "a.mlir:1:1: error: no\n" + dump("Tidy Failed", ONE))


def test_a_driver_that_gave_up_is_told_without_a_trace():
    assert "converge" in screen(GAVE_UP + PASSES)


def test_an_exception_counts_where_it_ends_a_compile_and_not_where_the_compile_goes_on():
    raised = 'Traceback (most recent call last):\n  File "a.py", line 1\ntoy.OutOfRoom: no\n'
    first, second = (PASSES.replace("module", f"module @{name}") for name in "ab")
    failure = only_failure(first + raised + second)
    assert (failure["message"], failure["line"]) == ("toy.OutOfRoom: no", first.count("\n") + 3)
    assert why(first + raised + first)["outcome"] == "ok"
