"""Each event is told once, and no pass is blamed on the strength of its place in the log alone."""

import pytest

from tests.analysis.why_helpers import only_failure, stack_dump, why
from tests.helpers import constant, dump, module

IR = module(constant(1))
BEGUN = dump("Inliner", IR, "Before") + dump("Tile", IR, "Before")
ASSERTION = "toy: a.cpp:3: void f(): Assertion `x' failed.\n"
REPORT = ASSERTION + stack_dump("toy::f()")
LLVM_DUMP = "; *** IR Dump {} SROAPass on f ***\ndefine void @f() {{\n  ret void\n}}\n"


@pytest.mark.parametrize(
    "ending",
    [
        REPORT + "clang: error: unable to execute command: Aborted\n",
        REPORT + "toy.ToolError: the compiler printed:\n" + REPORT,
        ASSERTION + REPORT,
        ASSERTION + dump("Tile Failed", IR),
    ],
    ids=["a driver's error", "quoted by an exception", "two threads", "caught and marked Failed"],
)
def test_one_crash_is_one_failure(ending):
    assert only_failure(BEGUN + ending)["message"] == "Assertion `x' failed"


@pytest.mark.parametrize("ending", [ASSERTION + stack_dump("toy::g()"), "b.mlir:1:1: error: no\n"])
def test_another_stack_or_an_error_with_a_position_is_another_failure(ending):
    assert len(why(REPORT + ending)["failures"]) == 2


def test_the_errors_before_a_crash_are_one_failure_of_its_pass():
    errors = "a.mlir:1:1: error: first\na.mlir:2:1: error: second\n"
    failures = why(dump("CSE", IR) + errors + stack_dump("toy::WirePass::runOnOperation()"))["failures"]
    assert [(each["kind"], each["pass"]) for each in failures] == [("error", "WirePass"), ("crash", "WirePass")]
    assert (failures[0]["message"], len(failures[0]["further_errors"])) == ("first", 1)


@pytest.mark.parametrize(
    ("log", "blamed"),
    [
        (BEGUN + stack_dump("_ZN12_GLOBAL__N_18FusePass14runOnOperationEv"), "FusePass"),
        (BEGUN + stack_dump("mlir::translate()", "main"), None),
        (BEGUN + stack_dump("toy::f()", "", "main"), "Tile"),
        (BEGUN + stack_dump("toy::f()", "mlir::PassManager::run()", "main"), "Tile"),
        (BEGUN + "a.mlir:1:1: error: LLVM Translation failed for operation: toy.a\n", None),
        (dump("ToBinary", IR, "Before") + "a.mlir:1:1: error: LLVM Translation failed\n", "ToBinary"),
        (LLVM_DUMP.format("Before") + stack_dump(arguments="opt -print-before-all -filter-print-funcs=f"), None),
    ],
)
def test_evidence_against_the_last_before_dump(log, blamed):
    assert only_failure(log)["pass"] == blamed


@pytest.mark.parametrize(("after", "blamed"), [("=cse", None), ("=tile,cse", "Tile"), ("-all", "Tile")])
def test_under_a_filter_only_a_pass_that_is_known_to_print_an_after_dump_is_blamed(after, blamed):
    crash = stack_dump(arguments=f"toy --mlir-print-ir-before=cse,tile --mlir-print-ir-after{after}")
    log = dump("CSE", IR, "Before") + dump("CSE", IR) + dump("Tile", IR, "Before") + crash
    assert only_failure(log)["pass"] == blamed


def test_a_frame_that_only_resembles_the_running_pass_proves_nothing():
    assert only_failure(BEGUN + stack_dump("TileGPU::runOnOperation()"))["certainty"] == "inferred"


def test_llvm_users_are_told_their_own_flag():
    assert only_failure(LLVM_DUMP.format("After") + "LLVM ERROR: no\n")["basis"].endswith("add -print-before-all")


@pytest.mark.parametrize(
    ("dumps", "arguments", "basis"),
    [
        (dump("CSE", IR, "Before") + dump("CSE", IR), "toy", "it came after the last pass in the log, CSE"),
        ("", "toy --mlir-print-ir-before-all", "it came before the first pass began"),
        (dump("CSE", IR, "Before"), "toy --mlir-print-ir-before=cse", "only some passes were dumped, so it may be CSE"),
        (BEGUN + dump("Inliner", IR), "toy", "it came after the last pass in the log"),
    ],
    ids=["the last pass ended", "no pass began", "filtered", "the parent pass ended"],
)
def test_where_no_pass_is_blamed_the_answer_says_what_the_log_does_show(dumps, arguments, basis):
    failure = only_failure(dumps + stack_dump(arguments=arguments))
    assert failure["pass"] is None
    assert failure["basis"].startswith(basis)


def test_a_repeated_pass_is_no_sign_of_a_filter_when_every_before_dump_was_asked_for():
    log = dump("CSE", IR, "Before") * 2 + stack_dump(arguments="toy --mlir-print-ir-before-all")
    assert only_failure(log)["pass"] == "CSE"
