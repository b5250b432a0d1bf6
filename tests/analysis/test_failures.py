"""Which failures a log has, how it ended, and which pass is blamed."""

import gzip
import random

import pytest

import irstep
from irstep.analysis.failures import failures_in, find_failures
from irstep.analysis.failures.command_line import passes_named
from irstep.log.marks import find_marks
from irstep.log.wrappers import BARE
from tests.analysis.why_helpers import error, only_failure, recorded, screen, stack_dump, why
from tests.helpers import constant, dump, function, greedy_block, looping_trace, module, raw, read

PROVEN = "proven by the log"
TOP = module(constant(1))
TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    run()\n'
ADAPTOR = "mlir::detail::OpToOpPassAdaptor::run(mlir::Pass*)"


def befores(*names, ir=TOP):
    return "".join(dump(name, ir, "Before") for name in names)


def both(name, ir=TOP):
    return dump(name, ir, "Before") + dump(name, ir)


def blamed(data):
    failure = only_failure(data)
    return failure["pass"], failure["step"], failure["certainty"]


# How the log ends.


def test_a_final_exception_is_a_failure_of_no_pass():
    answer = why(recorded("ptxas-error"))
    (failure,) = answer["failures"]
    assert (answer["outcome"], failure["kind"], failure["pass"], failure["line"]) == ("failed", "exception", None, 197)
    assert failure["message"].startswith("triton.runtime.errors.PTXASError") and "sm_75" in failure["notes"][1]


@pytest.mark.parametrize(
    ("ending", "outcome", "message"),
    [
        (TRACEBACK + "ValueError: no\n" + "printed late\n" * 50, "failed", "ValueError: no"),
        ("".join(f"[rank0]: {line}\n" for line in (TRACEBACK + "Oops").split("\n")), "failed", "Oops"),
        (TRACEBACK, "failed", "a Python traceback, cut off before its message"),
        (TRACEBACK + "KeyboardInterrupt\n", "unfinished", "KeyboardInterrupt"),
        ("E   RuntimeError: no\n\n1 failed\n", "failed", "RuntimeError: no"),
        ("run.sh: line 3:  4242 Killed    toy-opt in.mlir\n", "unfinished", "run.sh: line 3"),
        ("Terminated\n", "unfinished", "Terminated"),
        ("zsh: killed     toy-opt in.mlir\n", "unfinished", "zsh: killed"),
        ("[1]    4242 segmentation fault  toy-opt in.mlir\n", "crashed", "[1]"),
        ("Exception Code: 0xC0000005\n", "crashed", "Exception Code"),
        ("Aborted\n", "crashed", "Aborted"),
        ("Bus error (core dumped)\n", "crashed", "Bus error"),
        ("==7==ERROR: AddressSanitizer: heap-use-after-free\n", "crashed", "AddressSanitizer: heap"),
        ("toy-opt: Unknown command line argument '--debug'.\n", "failed", "toy-opt: Unknown"),
        ("clang: fatal error: error in backend: no\n", "failed", "error in backend"),
    ],
)
@pytest.mark.parametrize("start", ["", dump("A", TOP)])
def test_the_ways_to_end_with_no_diagnostic(start, ending, outcome, message):
    answer = why(start + ending)
    (failure,) = answer["failures"]
    assert (answer["outcome"], failure["pass"]) == (outcome, None) and failure["message"].startswith(message)


@pytest.mark.parametrize(
    "log",
    [
        TRACEBACK + "ImportError: optional\n" + dump("A", TOP),
        dump("A", TOP) + "Killed 3 dead ops\nMean Error: 0.01\n",
        dump("A", TOP) + "ValueError: caught\n" + "all is well\n" * 20,
    ],
)
def test_what_the_compile_survived_is_no_failure(log):
    assert why(log) == {"outcome": "ok", "failures": [], "warnings": []}


def test_an_exception_that_says_a_pass_failed_blames_the_last_before_dump():
    assert blamed(befores("A", "B") + TRACEBACK + "RuntimeError: PassManager::run failed\n") == ("B", 2, "inferred")


def test_an_exception_inside_a_pass_that_never_ended_blames_it():
    assert blamed(both("A") + befores("B") + TRACEBACK + "ValueError: no\n") == ("B", 2, PROVEN)


def test_the_last_compile_may_end_in_an_exception_after_an_earlier_one_failed():
    log = dump("A Failed", TOP) + dump("A", module(constant(2, name="g"))) + TRACEBACK + "ValueError: no\n"
    assert [each["kind"] for each in why(log)["failures"]] == ["error", "exception"]


@pytest.mark.parametrize("data", [b"", b"hello\n", "error: no".encode("utf-16")])
def test_a_file_in_which_nothing_is_recognised_proves_no_success(data):
    assert why(data)["outcome"] == "unknown"
    assert "UTF-8" in screen(data) and "No error" not in screen(data)


def test_a_pass_that_never_ended():
    assert why(recorded("hang-fold"))["outcome"] == "unfinished"
    assert blamed(recorded("hang-fold")) == ("Canonicalizer", 2, PROVEN)


def test_a_trace_that_ends_inside_a_block_has_not_ended():
    block = greedy_block("toy.a", 16, "P", "Modified: 'toy.a'(0x10)")
    assert why(block)["outcome"] == "ok"
    assert only_failure(block + block.partition("  } ->")[0])["last_rewrite"] == "P on toy.a"


def test_a_log_that_ends_in_a_loop_names_it():
    failure = only_failure(recorded("fold-loop"))
    assert (failure["kind"], failure["loops"][0]["cycle"]) == ("unfinished", ("fold of arith.addi",))


def test_a_loop_that_ended_is_no_failure():
    assert why(looping_trace(20) + greedy_block("toy.c", 64, "Other"))["outcome"] == "ok"
    assert why(looping_trace(20) + dump("A", TOP))["outcome"] == "ok"


@pytest.mark.parametrize("dumps", ["both", "before", "none"])
def test_a_driver_that_gave_up(dumps):
    log = recorded("false-success")
    if dumps != "both":
        log = log.partition("// -----// IR Dump After")[0]
    if dumps == "none":
        log = log[log.index("//===") :]
    answer = why(log)
    (failure,) = answer["failures"]
    assert (answer["outcome"], failure["kind"], answer["warnings"]) == ("failed", "gave up", [])
    assert failure["pass"] == (None if dumps == "none" else "Canonicalizer")
    assert failure["loops"][0]["cycle"] == ("KeepLoad",)


def test_a_driver_that_gave_up_in_a_compile_that_went_on_is_a_warning():
    log = recorded("false-success") + dump("CSE", function("return"))
    answer = why(log)
    assert (answer["outcome"], answer["warnings"][0]["line"]) == ("ok", 177)
    assert "KeepLoad" in screen(log) and "No error" not in screen(log)


def test_a_log_that_cannot_show_its_end_says_so():
    for when in ("Before", "After"):
        cut = dump("A", TOP) + dump("B", TOP, when)[:-10]
        assert (why(cut)["outcome"], why(cut)["failures"]) == ("unfinished", [])
        assert "cut off inside the dump of B" in screen(cut)
    assert "does not show that its last pass, B, ended" in screen(befores("A", "B"))


def test_an_archive_that_is_cut_off_proves_no_success(tmp_path):
    path = tmp_path / "cut.log.gz"
    path.write_bytes(gzip.compress(dump("A", TOP).encode() + random.Random(1).randbytes(1 << 20).hex().encode())[:-99])
    with irstep.open(path) as log:
        assert log.why().outcome == "unfinished"


def test_a_missing_after_dump_proves_nothing_where_other_passes_lack_theirs():
    assert blamed(both("A") + befores("B", "C") + stack_dump("f()")) == ("C", 3, "inferred")
    changed = befores("A") + dump("A", module(constant(2))) + befores("B", ir=module(constant(2)))
    assert blamed(changed + stack_dump("f()")) == ("B", 2, "inferred")


# Who is blamed.


def test_filtered_dumps_blame_nobody():
    failure = only_failure(recorded("filtered-dumps-crash"))
    assert failure["pass"] is None and "CSE or any later one" in failure["basis"]
    assert blamed(befores("A", "A") + stack_dump("f()"))[0] is None


def test_one_pass_on_many_functions_is_no_filter():
    log = befores("A", ir=constant(1)) + befores("A", ir=constant(1, name="g"))
    assert blamed(log + stack_dump("f()")) == ("A", 2, "inferred")


def test_a_filtered_pass_whose_after_dump_is_missing_is_at_fault():
    crash = stack_dump("f()", arguments="c --mlir-print-ir-before=a,b --mlir-print-ir-after=a,b")
    assert blamed(both("A") + befores("B") + crash) == ("B", 2, PROVEN)


@pytest.mark.parametrize(
    ("ir", "flags", "certainty"),
    [
        (TOP, "", "inferred"),
        (TOP, "--mlir-print-ir-before-all", PROVEN),
        (constant(1), "--mlir-print-ir-before-all", "inferred"),
        (constant(1), "--mlir-print-ir-before-all --mlir-disable-threading", PROVEN),
    ],
)
def test_the_last_before_dump_is_proof_only_if_all_passes_are_dumped_in_order(ir, flags, certainty):
    assert blamed(befores("A", "B", ir=ir) + stack_dump("f()", arguments=f"c {flags}")) == ("B", 2, certainty)


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        ("toy::TileLoops::runOnOperation()", ("TileLoops", None, PROVEN)),
        ("toy::LoopAwareCSE::runOnOperation()", ("LoopAwareCSE", None, PROVEN)),
        ("(anonymous namespace)::CSEPass::runOnOperation()", ("CSE", 5, PROVEN)),
        ("`anonymous namespace'::Tile::runOnOperation(void)", ("Tile", None, PROVEN)),
        ("toy::Fuse::runOnOperation()", ("Fuse", None, PROVEN)),
    ],
)
def test_a_stack_frame_wins_over_the_last_before_dump(frame, expected):
    assert blamed(befores("Fuse", "B", "C", "D", "CSE") + stack_dump("f()", frame, ADAPTOR)) == expected


def test_a_pass_further_down_the_stack_only_ran_the_one_that_crashed():
    log = befores("Inliner") + befores("Fold", ir=constant(1))
    assert blamed(log + stack_dump("f()", ADAPTOR, "Inliner::runOnOperation()"))[0] == "Fold"


def test_a_parent_that_crashes_after_its_child_ended_keeps_its_step():
    log = befores("Inliner") + both("Fold", constant(1))
    assert blamed(log + stack_dump("Inliner::runOnOperation()")) == ("Inliner", 1, PROVEN)


def test_a_crash_inside_a_dump_is_not_of_the_next_pass():
    header = dump("B", "").rstrip() + "\n"
    crash = stack_dump("print()", arguments="toy-opt --a --b --c --mlir-print-ir-after-all")
    assert blamed(dump("A", TOP) + header + crash) == ("B", 2, "inferred")


def test_llvms_stack_dump_names_the_pass():
    assert blamed(stack_dump() + '1.\tRunning pass "gvn" on function "f"\n') == ("gvn", None, PROVEN)


def test_an_error_that_threads_held_back_is_not_of_the_last_before_dump():
    assert blamed(recorded("threads-before")) == ("FinalizingBackendTypeConversion", 1, "inferred")


def test_an_error_between_a_passs_two_dumps():
    assert blamed(befores("A") + "a.mlir:1:1: error: no\n" + dump("A", TOP)) == ("A", 1, "inferred")


def test_a_flag_that_was_given_is_not_advised():
    assert "--mlir-print" not in screen(recorded("cast-translate"))
    assert "before the first pass" in screen(stack_dump("f()", arguments="c --mlir-print-ir-before-all"))
    assert "before the first pass" in screen("a.mlir:1:1: error: no\n" + befores("A"))
    assert "add --mlir-print-ir-before-all" in screen(dump("A", TOP) + stack_dump("f()"))


def test_a_crash_with_no_header_has_its_argument_and_its_input():
    pipeline = "--pass-pipeline=builtin.module(a, func.func(tile{size=4 fast=1}))"
    log = dump("A", TOP) + stack_dump("f()", arguments=f"toy-opt in.mlir {pipeline} --mlir-print-ir-after-all")
    blame = find_failures(read(log))[0].blame
    assert (blame.argument, blame.options, blame.input_step.number) == ("tile", "size=4 fast=1", 1)
    assert blame.nesting == ("builtin.module", "func.func")


@pytest.mark.parametrize("flags", ["--a --b", "--a --b --mlir-print-ir-after-all --mlir-print-ir-after-change"])
def test_the_next_pass_is_not_known_unless_every_pass_was_dumped(flags):
    assert blamed(dump("A", TOP) + stack_dump("f()", arguments=f"toy-opt {flags}"))[0] is None


@pytest.mark.parametrize("flags", ["--a", "--b --c"])
def test_the_next_pass_is_not_known_unless_the_dumps_fit_the_arguments(flags):
    assert blamed(dump("A", TOP) + stack_dump("f()", arguments=f"toy-opt {flags} -print-ir-after-all"))[0] is None


def test_a_pass_that_a_frame_names_gets_its_argument_but_no_input():
    log = dump("A", TOP) + stack_dump("TileLoopsPass::runOnOperation()", arguments="toy-opt --a --b --tile-loops=n=2")
    blame = find_failures(read(log))[0].blame
    assert (blame.name, blame.argument, blame.options, blame.input_step) == ("TileLoopsPass", "tile-loops", "n=2", None)


def test_the_only_pass_is_blamed_for_an_error_only_if_a_trace_shows_that_it_ran():
    arguments = "Args: toy-opt --lower --debug in.mlir\n"
    assert blamed(arguments + greedy_block("toy.a", 16, "P") + "a.mlir:1:1: error: no\n") == ("lower", None, "inferred")
    assert blamed(arguments + "a.mlir:1:1: error: no\n")[0] is None


@pytest.mark.parametrize(
    ("command", "passes"),
    [
        ("bin/toy-opt in.mlir -o out -O3 --cse --tile=a=1 b=2 -debug", [("cse", ""), ("tile", "a=1 b=2")]),
        ("toy-opt -pass-pipeline='builtin.module(cse, dce)' -", [("cse", ""), ("dce", "")]),
        ("toy-opt -p builtin.module(cse)", [("cse", "")]),
        ("toy-opt --cse --lower-pipeline", []),
        ("toy-opt --pass-pipeline=builtin.module(cs", []),
        ("/opt/toy-compile --fast", []),
    ],
)
def test_the_passes_of_a_command_line(command, passes):
    assert [(each.argument, each.options) for each in passes_named(command)] == passes


# Each event once, and none lost.


def test_two_passes_that_fail_on_two_functions_are_two_failures():
    log = dump("A Failed", constant(1)) + dump("A", constant(1, name="g")) + dump("B Failed", constant(1, name="g"))
    assert [each["pass"] for each in why(log)["failures"]] == ["A", "B"]


def test_a_silent_failure_does_not_take_the_error_of_the_next():
    log = dump("A Failed", constant(1)) + "a.mlir:1:1: error: no\n" + dump("A Failed", constant(1, name="g"))
    assert [(each["step"], each["message"] == "no") for each in why(log)["failures"]] == [(1, False), (2, True)]


def test_the_passes_around_a_failed_one_add_no_failure():
    failure = only_failure(recorded("iree-nested"))
    assert (failure["pass"], failure["operation"]) == ("ConversionPass", "math.erfc")
    assert len(failure["further_errors"]) == 2


def test_a_parents_own_error_joins_its_childs():
    child = "a.mlir:1:1: error: no\n" + dump("Fold Failed", constant(1))
    failure = only_failure(child + "a.mlir:2:1: error: so no\n" + dump("Inliner Failed", TOP))
    assert (failure["pass"], failure["further_errors"]) == ("Fold", ["so no"])


def test_an_error_that_was_held_back_until_the_parent_failed_is_the_childs():
    log = dump("Fold Failed", constant(1)) + "a.mlir:1:1: error: no\n" + dump("Outer Failed", TOP)
    assert blamed(log) == ("Fold", 1, PROVEN)


def test_a_drivers_echo_of_one_held_back_error_is_not_the_next_ones():
    log = dump("P Failed", function("toy.a")) + dump("P Failed", function("toy.b", name="g"))
    echo = "a.mlir:1:1: error: failed to run translation of source executable\n"
    failures = why(log + error("toy.a", '"toy.a"()') + echo + error("toy.b", '"toy.b"()'))["failures"]
    assert [(each["step"], each["operation"], each["certainty"]) for each in failures] == [
        (1, "toy.a", "inferred"),
        (2, "toy.b", "inferred"),
    ]


def test_an_error_in_split_input_is_of_its_chunks_pass():
    failure = only_failure(recorded("split-input-error"))
    assert failure["pass"] == "OneShotBufferize" and failure["message"].startswith("Yield operand #0")


@pytest.mark.parametrize(("name", "kind"), [("triton-one-crash", "crash"), ("triton-reproducer", "error")])
def test_a_reproducers_note_and_the_exception_only_repeat_the_failure(name, kind):
    failure = only_failure(recorded(name))
    assert (failure["kind"], failure["pass"], failure["certainty"]) == (kind, "TritonGPUAccelerateMatmul", PROVEN)


def test_a_note_that_names_several_passes_gives_the_innermost_as_a_guess():
    note = "a.py:1:1: note: Pipeline failed while executing [`Outer` on 'a.b' operation, `Inner` on 'a.b' operation]\n"
    assert blamed(f"a.py:1:1: error: Failures have been detected while processing\n{note}") == (
        "Inner",
        None,
        "inferred",
    )


def test_errors_before_a_crash_are_of_the_pass_in_its_stack_and_a_repeat_is_said_once():
    failures = why(recorded("errors-then-crash"))["failures"]
    assert [(each["kind"], each["pass"], each["certainty"]) for each in failures] == [
        ("error", "DemoToWiresPass", "inferred"),
        ("crash", "DemoToWiresPass", PROVEN),
    ]


def test_an_error_that_the_exception_quotes_is_said_once():
    log = 'loc("-":3:8): error: no\n' + TRACEBACK + 'MLIRError: Failure:\nerror: "-":3:8: no\nerror: unknown: other\n'
    assert [each["message"] for each in why(log)["failures"]] == ["no", "other"]


def test_one_death_is_one_crash_and_two_assertions_are_two():
    assertion = "toy: A.cpp:1: void f(): Assertion `ok' failed.\n"
    chatter = "some output\n" * 10
    failure = only_failure(
        assertion + chatter + stack_dump("A::runOnOperation()") + chatter + "Aborted (core dumped)\n"
    )
    assert (failure["message"], failure["pass"]) == ("Assertion `ok' failed", "A")
    assert len(why(assertion + assertion.replace("ok", "fine"))["failures"]) == 2
    assert len(why(stack_dump("f()") + chatter + stack_dump("g()"))["failures"]) == 2


def test_a_signature_ignores_names_and_shapes_but_not_the_op_or_the_frames():
    def signature(text):
        return failures_in(text.encode())[0].signature

    first = signature(error("toy.a", '%1 = "toy.a"()', "operand #0 got 'tensor<4xf32>'"))
    assert first == signature(error("toy.a", '%9 = "toy.a"(%2)', "operand #1 got 'tensor<?x8xf32>'"))
    assert first != signature(error("toy.b", '%1 = "toy.b"()', "operand #0 got 'tensor<4xf32>'"))
    crash = raw("22-crash").decode()
    assert signature(crash) == signature(crash.replace("0x0000", "0x0001")) != signature(recorded("crash-repro"))


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("    mlir_reproducer: {", "reproducer"),
        ("                      Pass execution timing report", "report"),
        ("a.mlir:1:1: warning: odd", "warning"),
        ("a.mlir:1:1: remark: fine", "remark"),
        ('%0 = toy.a "error: in a string"', None),
        ('print("x: error: in a string")', None),
    ],
)
def test_the_lines_that_are_marked(line, kind):
    assert find_marks(line.encode(), 0, len(line), BARE) == ([(0, kind)] if kind else [])


def test_a_pass_whose_latest_run_ended_is_named_without_that_step():
    assert blamed(both("Fuse") + both("B") + stack_dump("Fuse::runOnOperation()")) == ("Fuse", None, PROVEN)


def test_a_frames_pass_takes_the_next_argument_if_none_is_spelled_like_it():
    crash = stack_dump("Tiler::runOnOperation()", arguments="toy-opt --a --split-loops -mlir-print-ir-after-all")
    assert find_failures(read(dump("A", TOP) + crash))[0].blame.argument == "split-loops"


def test_a_missing_after_dump_on_a_function_may_be_another_threads():
    assert blamed(both("A", constant(1)) + befores("B", ir=constant(1)) + stack_dump("f()")) == ("B", 2, "inferred")


@pytest.mark.parametrize(
    ("first", "rest"),
    [("B", ""), ("A", befores("C", ir=function("toy.c", name="h")))],
    ids=["the function got as far as the others", "the error was not held back"],
)
def test_an_op_in_another_function_does_not_move_the_blame(first, rest):
    log = befores(first, ir=function("toy.a")) + befores("B", ir=function("toy.b", name="g"))
    assert blamed(log + error("toy.a", '"toy.a"()') + rest)[:2] == ("B", 2)


def test_an_error_after_a_passs_after_dump_is_not_its_own():
    assert blamed(both("A") + "a.mlir:1:1: error: no\n")[0] is None


def test_a_crash_leaves_alone_the_blame_that_is_proven_or_of_another_step():
    crash = stack_dump("Tile::runOnOperation()")
    note = "a.py:1:1: note: Pipeline failed while executing [`Fuse` on 'a.b' operation]\n"
    proven = f"a.py:1:1: error: no\n{note}{crash}"
    assert [each["pass"] for each in why(proven)["failures"]] == ["Fuse", "Tile"]
    earlier = befores("A") + "a.mlir:1:1: error: no\n" + befores("B") + crash
    assert [each["pass"] for each in why(earlier)["failures"]] == ["A", "Tile"]


def test_a_shells_echo_or_a_reproducers_note_does_not_replace_a_proven_blame():
    note = "a.py:1:1: note: Pipeline failed while executing [`Outer` on 'a.b' operation]\n"
    aftermath = f"a.py:1:1: error: Failures have been detected while processing\n{note}"
    assert blamed(stack_dump("Tile::runOnOperation()") + aftermath)[0] == "Tile"
    echo = "more\n" * 10 + "Aborted (core dumped)\n"
    assert blamed("toy: Assertion `ok' failed.\n" + aftermath + echo)[0] == "Outer"


def test_an_error_after_a_crash_is_a_failure_of_its_own():
    log = befores("A") + stack_dump("f()") + "a.mlir:1:1: error: no\n"
    assert [each["kind"] for each in why(log)["failures"]] == ["crash", "error"]


def test_a_module_pass_with_an_error_of_its_own_is_no_parent():
    log = "a.mlir:1:1: error: no\n" + dump("A Failed", constant(1)) + "a.mlir:2:1: error: nor\n" + dump("B Failed", TOP)
    assert [each["pass"] for each in why(log)["failures"]] == ["A", "B"]


def test_a_signature_holds_the_op_and_only_the_frames_that_have_names():
    def signature(text):
        return failures_in(text.encode())[0].signature

    quoting = 'a.mlir:1:1: error: no\na.mlir:1:1: note: see current operation: "toy.a"()\n'
    assert signature(quoting) != signature(quoting.replace("toy.a", "toy.b"))
    assert signature(stack_dump("", "f(int)", "g()")) == signature(stack_dump("f(long)", "g()"))


def test_a_killed_compile_blames_the_last_before_dump():
    assert blamed(befores("A", "B") + "Killed\n") == ("B", 2, "inferred")


def test_the_dumps_of_an_earlier_compile_prove_nothing_about_a_later_one():
    log = both("A") + both("B") + befores("A", ir=module(constant(7, name="g"))) + stack_dump("f()")
    assert blamed(log) == ("A", 3, "inferred")


def test_an_error_stays_with_the_last_function_if_that_holds_the_op_too():
    log = befores("A", ir=function("toy.a")) + befores("B", ir=function("toy.a", name="g"))
    assert blamed(log + error("toy.a", '"toy.a"()'))[:2] == ("B", 2)


def test_a_passs_second_error_is_part_of_its_failure():
    log = "a.mlir:1:1: error: no\na.mlir:2:1: error: nor\n" + dump("A Failed", TOP)
    assert only_failure(log)["further_errors"] == ["nor"]
