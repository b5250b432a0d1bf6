"""However a compile's last lines say that it went wrong, `why` does not call it a success."""

import pytest

from tests.analysis.why_helpers import only_failure, why
from tests.helpers import constant, dump, module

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
