import pytest

from irstep.analysis.why import verdict_on
from irstep.report.why import bug_report, verdict_lines, why_as_json
from tests.helpers import FAILED_CONVERSION, constant, dump, function, greedy_block, module, raw, read


def why(data):
    return why_as_json(verdict_on(read(data)))


def screen(data):
    return "\n".join(line.text for line in verdict_lines(verdict_on(read(data))))


@pytest.mark.parametrize("name", ["forward", "traces", "iree-both", "opt-after"])
def test_a_compile_that_worked(name):
    assert (why(raw(name))["outcome"], why(raw(name))["failures"]) == ("ok", [])


@pytest.mark.parametrize("name", ["failed", "torch-changed"])
def test_the_op_is_followed_back_to_the_pass_that_made_it(name):
    (failure,) = why(raw(name))["failures"]
    found = [failure[key] for key in ("pass", "operation", "introduced_by")]
    assert found == ["ConvertTorchToLinalg", "torch.aten.max.dim", "DecomposeComplexOps"]
    assert "torch.aten.softmax.int" in screen(raw(name)).partition("in place of")[2]


def test_an_op_with_regions_that_was_there_from_the_start():
    (failure,) = why(raw("22-region-error"))["failures"]
    assert (failure["operation"], failure["introduced_by"]) == ("toy.map", None)
    assert failure["origin_note"] == "It was there from the start."


def error(op, text):
    note = f"a.mlir:1:1: note: see current operation: {text}"
    return f"a.mlir:1:1: error: '{op}' op is wrong\n  %0 = toy.quoted\n  ^\n{note}\n"


def test_the_instance_is_found_by_its_types_not_its_number_or_place():
    stages = [
        function("%0 = toy.cast %x : i32 to i8"),
        function("%0 = toy.cast %x : i32 to i8", "%1 = toy.cast %x : i32 to f64"),
    ]
    log = dump("A", stages[0]) + dump("B", stages[1]) + error("toy.cast", '%0 = "toy.cast"(%arg0) : (i32) -> f64')
    assert why(log + dump("C Failed", stages[1]))["failures"][0]["introduced_by"] == "B"


def test_instances_that_cannot_be_told_apart_are_not_guessed_at():
    stages = [function("return"), function("toy.a %x"), function("toy.a %x", "toy.a %y")]
    log = "".join(map(dump, "ABC", stages)) + error("toy.a", '"toy.a"(%0) : (i32) -> ()') + dump("D Failed", stages[2])
    (failure,) = why(log)["failures"]
    assert failure["introduced_by"] is None and "--mlir-print-debuginfo" in failure["origin_note"]


def test_an_inlined_op_is_not_blamed_on_the_inliners_child():
    callee, inlined = function("toy.bad %x", name="g"), function("toy.bad %y")
    log = dump("A", module(function("call @g(%y)"), callee), "Before") + dump(
        "A", module(function("call @g(%y)"), callee)
    )
    log += dump("Canonicalizer", inlined) + dump("Inliner", module(inlined))
    (failure,) = why(log + error("toy.bad", '"toy.bad"(%0)') + dump("B Failed", module(inlined)))["failures"]
    assert (failure["introduced_by"], failure["origin_note"]) == (None, "It was there from the start.")


def test_errors_that_threads_held_back_find_their_steps():
    first, second = function("toy.a"), function("toy.b", name="g")
    log = dump("P Failed", first) + dump("P Failed", second) + error("toy.b", '"toy.b"()') + error("toy.a", '"toy.a"()')
    assert [(each["operation"], each["step"]) for each in why(log)["failures"]] == [("toy.b", 2), ("toy.a", 1)]


def test_each_failure_is_listed_but_a_parent_that_fails_with_its_child_is_not():
    assert [each["step"] for each in why(raw("22-silent-failure"))["failures"]] == [2, 4, 6]
    log = (
        error("toy.a", '"toy.a"()')
        + dump("Child Failed", function("toy.a"))
        + dump("Parent Failed", module(function("toy.a")))
    )
    assert [each["pass"] for each in why(log)["failures"]] == ["Child"]


def test_the_deepest_fatal_chain_and_the_patterns_that_declined():
    assert why(FAILED_CONVERSION)["failures"][0]["chain"] == ["toy.load", "SlowLoad on toy.load", "toy.gather"]
    text = screen(FAILED_CONVERSION)
    assert "toy.gather: no pattern" in text and "FastLoad on toy.load declined: the address is not aligned" in text
    assert "unable to fold" not in text


def test_a_cast_left_alive_shows_its_user():
    before = function("toy.store %x")
    after = function("%0 = builtin.unrealized_conversion_cast %x : i32 to i8", "toy.store %0")
    message = error("builtin.unrealized_conversion_cast", '%5 = "builtin.unrealized_conversion_cast"(%1) : (i32) -> i8')
    (failure,) = why(dump("Lower", before, "Before") + dump("Reconcile", after, "Before") + message)["failures"]
    assert (failure["pass"], failure["introduced_by"], failure["live_user"]["operation"]) == (
        "Reconcile",
        "Lower",
        "toy.store",
    )


@pytest.mark.parametrize(
    ("name", "culprit", "basis"),
    [
        ("22-crash", "test-pass-crash", "program arguments"),
        ("22-crash-before", "(anonymous namespace)::TestCrashRecoveryPass", "Before dump"),
    ],
)
def test_a_crash_is_never_blamed_on_the_last_after_dump(name, culprit, basis):
    answer = why(raw(name))
    (failure,) = answer["failures"]
    assert (answer["outcome"], failure["pass"]) == ("crashed", culprit) and basis in failure["basis"]
    assert failure["frames"] and not any("PrintStackTrace" in frame or "abort" in frame for frame in failure["frames"])


def test_a_crash_with_an_assertion_frames_and_an_op_replaced_twice():
    trace = greedy_block("toy.a", 16, "Twice", "Replace : 'toy.a'(0x10)", "Replace : 'toy.a'(0x10)")
    crash = (
        "opt: X.cpp:1: void f(): Assertion `ok' failed.\nStack dump:\n #0 0x000000000001 ns::MyPass::runOnOperation()\n"
    )
    (failure,) = why(dump("A", constant(1)) + trace + "about to fall over\n" + crash)["failures"]
    assert (failure["pass"], failure["message"], failure["last_rewrite"]) == (
        "MyPass",
        "Assertion `ok' failed",
        "Twice on toy.a",
    )
    assert len(failure["replaced_twice"]) == 2 and failure["printed_before"][0]["text"] == "about to fall over"


def test_a_crash_that_names_no_pass_says_so():
    assert why(dump("A", constant(1)) + "LLVM ERROR: out of luck\n")["failures"][0]["pass"] is None


@pytest.mark.parametrize(
    "line",
    [
        'loc("-":3:8): error: no good',
        'error: "-":3:8: no good',
        "<unknown>:0: error: no good",
        r"C:\m\a.mlir:3:8: error: no good",
    ],
)
def test_the_ways_to_spell_a_place(line):
    assert [each["message"] for each in why(f"Traceback (most recent call last):\n{line}\n")["failures"]] == ["no good"]


def test_log_text_cannot_leave_the_markdown_fence():
    body = bug_report(verdict_on(read("a.mlir:1:1: error: ````` <b>\n")))
    assert body.count("\n``````") == 2
