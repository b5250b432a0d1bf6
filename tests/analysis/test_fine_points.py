"""The smallest log for each condition that keeps `why` from saying more, or less, than the log shows."""

import pytest

from irstep.analysis.failures import find_failures
from irstep.analysis.failures.command_line import passes_named
from irstep.analysis.patterns import summarise
from tests.analysis.test_failures import PROVEN, TOP, befores, blamed, both
from tests.analysis.why_helpers import error, only_failure, screen, stack_dump, why
from tests.helpers import FAILED_CONVERSION, RULE, constant, dump, function, greedy_block, module, read

ERROR = "a.mlir:1:1: error: no\n"
ASSERTION = "toy: a.cpp:3: void f(): Assertion `x' failed.\n"
WITH_OP = function("%0 = toy.a", "return")
ABOUT_OP = error("toy.a", '%0 = "toy.a"()')


def named(name, *inner):
    return module(*inner).replace("module", f"module @{name}", 1)


# Which pass.


def test_the_blame_carries_the_argument_and_options_that_a_rerun_needs():
    (failure,) = find_failures(read(f"// -----// IR Dump After Tile Failed: tile{{size=4}} //----- //\n{TOP}"))
    assert (failure.blame.argument, failure.blame.options) == ("tile", "size=4")


def test_the_arguments_that_began_the_compile_count_for_a_crash_that_prints_none():
    assert blamed("Args: toy --mlir-print-ir-before=a\n" + befores("A") + ASSERTION)[0] is None


def test_the_arguments_of_an_earlier_compile_do_not_count():
    first = "Args: toy --mlir-print-ir-before=a\n" + befores("A", ir=named("first", constant(1)))
    assert blamed(first + befores("A", "B", ir=named("second", constant(2))) + ASSERTION)[0] == "B"


def test_passes_with_only_after_dumps_do_not_prove_that_before_dumps_are_complete():
    assert blamed(dump("A", TOP) + dump("B", TOP) + befores("C") + ASSERTION) == ("C", 3, "inferred")


def test_a_parent_that_is_still_running_does_not_weaken_the_proof():
    assert blamed(befores("Inliner") + both("A") + befores("B") + ASSERTION) == ("B", 3, PROVEN)


def test_a_pass_that_has_ended_is_not_blamed_for_a_later_error():
    assert blamed(both("A") + "a.mlir:1:1: remark: fine\nKilled\n")[0] is None


def test_an_error_above_an_after_dump_alone_may_be_of_any_pass():
    assert blamed(dump("A", TOP) + ERROR + dump("B", TOP))[0] is None


def test_repeated_after_dumps_are_no_sign_of_a_filter_on_before_dumps():
    assert blamed(dump("A", TOP) + dump("A", TOP) + befores("A") + ASSERTION)[0] == "A"


def test_a_cut_before_dump_is_not_a_result_that_broke_the_printer():
    log = befores("A") + dump("B", "module {\n  toy.a\n", "Before") + stack_dump("f()")
    assert "result" not in only_failure(log)["basis"]


def test_with_every_before_dump_asked_for_a_crash_after_the_last_pass_gets_no_advice():
    crash = stack_dump("f()", arguments="toy --mlir-print-ir-before-all")
    assert "after the last pass" in only_failure(dump("A", TOP) + crash)["basis"]


def test_a_shell_s_word_of_a_crash_blames_the_last_before_dump():
    assert blamed(befores("A", "B") + "Aborted\n")[0] == "B"


def test_an_error_is_not_held_back_if_the_running_function_has_the_op():
    other = function("%0 = toy.a", "return", name="g")
    assert blamed(dump("A", WITH_OP, "Before") + dump("B", other, "Before") + ABOUT_OP)[0] == "B"


def test_a_function_whose_last_pass_ended_holds_no_error_back():
    log = both("A", WITH_OP) + dump("B", constant(1, "g"), "Before") + ABOUT_OP
    assert blamed(log)[0] == "B"


def test_an_error_is_held_back_to_the_end_of_its_own_compile():
    first = dump("A", WITH_OP, "Before") + dump("B", constant(1, "g"), "Before") + ABOUT_OP
    assert blamed(first + "Args: toy\n" + befores("A"))[0] == "A"


def test_a_bare_word_after_a_pass_without_options_is_no_option():
    assert [each.options for each in passes_named("toy-opt --cse a=b.mlir")] == [""]


# How it ended.


def test_a_header_with_no_body_is_not_cut_off():
    start = "*** IR Dump At Start ***\n; ModuleID = 'a'\n\ndefine void @f() {\n  ret void\n}\n"
    assert why(start + "*** IR Dump After A on f omitted because no change ***\n")["outcome"] == "ok"


def test_a_log_that_is_cut_inside_a_dump_has_no_pass_that_hangs():
    answer = why(both("A") + dump("B", "module {\n  toy.a\n", "Before"))
    assert (answer["outcome"], answer["failures"]) == ("unfinished", [])


def test_a_crash_keeps_its_command_and_frames_when_the_shell_repeats_it():
    log = ASSERTION + stack_dump("toy::f()", arguments="toy a.mlir") + "text\n" * 9 + "Aborted (core dumped)\n"
    (failure,) = find_failures(read(log))
    assert (failure.crash.command, [frame.function for frame in failure.crash.frames]) == ("toy a.mlir", ["toy::f"])


def test_a_second_crash_does_not_take_over_the_first():
    log = ASSERTION + stack_dump("toy::f()") + "LLVM ERROR: no\n" + stack_dump("Tile::runOnOperation()")
    assert [each["pass"] for each in why(log)["failures"]] == [None, "Tile"]


def test_a_driver_s_error_explains_a_pass_that_failed_silently():
    words = "a.mlir:1:1: error: failed to serialize executable\n"
    log = ERROR + dump("A Failed", constant(1)) + dump("B Failed", constant(1, "g")) + words
    assert [each["message"] for each in why(log)["failures"]] == ["no", "failed to serialize executable"]


def test_the_warning_names_the_pass_whose_driver_gave_up():
    assert "gave up in A" in screen("The pattern rewrite did not converge after 3 rewrites\n" + dump("A", TOP))


def test_rewrites_with_no_address_are_not_taken_for_a_loop_on_one_op():
    log = read('Trying to match "ns::P"\n"ns::P" result 1\n' * 20)
    assert not summarise(log, log.steps).loops


# Which op.


def test_an_illegal_op_that_is_no_constant_is_itself_the_cause():
    ir = function("%0 = toy.a", "toy.b %0")
    log = "a.mlir:1:1: error: failed to legalize operation 'toy.a'\n" + dump("A Failed", ir)
    assert only_failure(log)["causes"] == []


CAST = "a.mlir:1:1: error: failed to legalize operation 'builtin.unrealized_conversion_cast'\n"


@pytest.mark.parametrize(
    ("body", "causes"),
    [
        (["%0 = toy.a", "%1 = builtin.unrealized_conversion_cast %0"], []),
        (["%0 = builtin.unrealized_conversion_cast %0"], []),
        (["toy.loop (%i) {", "  %0 = builtin.unrealized_conversion_cast %i", "  low.a %0", "  low.b", "}"], ["low.a"]),
    ],
    ids=["unused", "uses itself", "of a block argument"],
)
def test_the_causes_of_a_cast(body, causes):
    failure = only_failure(CAST + dump("A Failed", function(*body)))
    assert [cause["operation"] for cause in failure["causes"]] == causes


@pytest.mark.parametrize("ir", ["", dump("A Failed", function("%0 = builtin.unrealized_conversion_cast %x"))])
def test_a_cast_whose_user_the_error_names_is_not_said_to_have_none(ir):
    user = 'a.mlir:2:1: note: see existing live user here: "toy.b"(%0) : (i32) -> ()\n'
    told = screen(CAST + user + ir)
    assert "toy.b" in told
    assert "No op uses it" not in told
    assert "No dump here shows its users" not in told


@pytest.mark.parametrize(
    "log",
    [
        dump("A", WITH_OP) + "after the first pass:\n  %0 = toy.a\n" + befores("B", ir=WITH_OP),
        greedy_block("toy.z", 16, "P") + "  %0 = toy.a\n" + dump("A", WITH_OP),
    ],
    ids=["below the first dump", "in a trace"],
)
def test_only_plain_text_above_the_first_dump_is_the_input(log):
    assert "first dump" in only_failure(log + ABOUT_OP + dump("B Failed", WITH_OP))["origin_note"]


def test_a_log_with_before_dumps_is_not_told_to_add_them():
    log = dump("A", WITH_OP) + befores("B", ir=WITH_OP) + ABOUT_OP + dump("B Failed", WITH_OP)
    assert "Add" not in only_failure(log)["origin_note"]


def test_several_ops_of_one_origin_are_counted():
    twice = function("%0 = toy.a", "%1 = toy.a", "return")
    log = dump("A", function("return")) + dump("B", twice) + ABOUT_OP + dump("C Failed", twice)
    assert "2 ops fit" in only_failure(log)["origin_note"]


def test_an_op_in_the_first_dump_is_not_said_to_come_from_that_step():
    twice = function("%0 = toy.a", "%1 = toy.a", "return")
    log = dump("A", WITH_OP) + dump("B", twice) + ABOUT_OP + dump("C Failed", twice)
    assert "they come from the input, step 2." in only_failure(log)["origin_note"]


def test_the_op_is_not_looked_for_in_a_dump_below_the_error():
    log = dump("A", function("return")) + ABOUT_OP + dump("B", WITH_OP)
    assert only_failure(log)["introduced_by"] is None


def test_the_op_is_not_looked_for_in_another_compile():
    first = dump("A", named("first", function("return"))) + dump("B", named("first", WITH_OP))
    second = greedy_block("toy.z", 16, "P") + ABOUT_OP + dump("A", named("second", constant(1)))
    assert only_failure(first + second)["introduced_by"] is None


# The trace.


def test_what_a_rolled_back_pattern_inserted_made_no_op():
    inner = "        ** Replace : 'toy.index'(0x200)\n"
    trace = FAILED_CONVERSION.replace(inner, "        ** Insert  : 'toy.load'(0x400)\n" + inner)
    assert only_failure(trace)["inserted_by"] == []


def test_the_fatal_chain_skips_the_new_ops_that_were_legalized():
    assert "toy.index" not in str(only_failure(FAILED_CONVERSION)["chain"])


def test_the_fatal_chain_skips_a_dead_end_that_another_pattern_got_around():
    dead_end = f"""\
      * Pattern : 'toy.index -> ()' {{
        {RULE}
        Legalizing operation : 'toy.detour'(0x400) {{
        }} -> FAILURE : no matched legalization pattern
        {RULE}
      }} -> FAILURE : failed to legalize generated operation 'toy.detour'(0x0000000000000400)
    }} -> FAILURE : pattern failed to match
"""
    way_around = "      * Pattern : 'toy.index -> ()' {\n"
    chain = str(only_failure(FAILED_CONVERSION.replace(way_around, dead_end + way_around))["chain"])
    assert "toy.gather" in chain
    assert "toy.detour" not in chain


def test_a_pattern_that_applied_is_not_said_to_have_declined():
    declined = '::FastLoad" result 0\n  } -> FAILURE : pattern failed to match'
    applied = '::FastLoad" result 1\n  } -> SUCCESS : pattern applied successfully'
    assert "FastLoad on toy.load declined" in screen(FAILED_CONVERSION)
    assert "FastLoad on toy.load declined" not in screen(FAILED_CONVERSION.replace(declined, applied))


def test_a_later_op_of_that_name_that_was_legalized_is_not_the_fatal_one():
    fine = f"{RULE}\nLegalizing operation : 'toy.load'(0x900) {{\n  * Pattern : 'toy.load -> ()' {{\n"
    fine += f"  }} -> SUCCESS : pattern applied successfully\n}} -> SUCCESS\n{RULE}\n"
    assert "toy.gather" in str(only_failure(FAILED_CONVERSION.replace("in.mlir:2:3", fine + "in.mlir:2:3"))["chain"])


def test_the_last_rewrite_before_a_crash_is_the_pattern_and_not_the_op_around_it():
    declined = "  * Pattern Late : 'toy.a -> ()' {\n  } -> failure : pattern failed to match\n} -> success"
    log = greedy_block("toy.a", 16, "Early").replace("\n} -> success", "\n" + declined) + ASSERTION
    assert "Early" in str(only_failure(log)["last_rewrite"])
