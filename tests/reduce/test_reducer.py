"""The whole reduction, with a compiler that is a Python function."""

import signal
from types import SimpleNamespace

import pytest

from irstep.errors import IrstepError
from irstep.reduce.judges import location_flags
from irstep.reduce.reducer import Clues, ReductionSettings, reduce
from irstep.reduce.symptoms import Symptom, SymptomKind, symptoms_of
from irstep.rerun.process import Result
from irstep.rerun.reproducer import Reproducer
from tests.reduce.programs import FOLDER

BEGAN = b"// -----// IR Dump Before Pass (pass) //----- //\n"
ERROR = b"input.mlir:1:1: error: no tanh here\n"
GENERIC = (FOLDER / "mixed.generic.mlir").read_bytes()
LOCATED = (FOLDER / "mixed.located.mlir").read_bytes()
PASSES = Result(0, b"", BEGAN)
FAILS = Result(1, b"", BEGAN + ERROR)


class FakeTool:
    name = "fake-opt"
    seconds = 300

    def __init__(self, run_pass, custom_form=lambda text: text):
        self.run_pass = run_pass
        self.custom_form = custom_form
        self.limits = []
        self.said = []
        self.on_activity = self.said.append

    def run(self, text, pipeline="", flags=(), seconds=None):
        self.limits.append(seconds)
        if pipeline:
            return self.run_pass(text)
        if "--mlir-print-op-generic" in flags:
            return Result(0, LOCATED if "--mlir-print-debuginfo" in flags else GENERIC, b"")
        return Result(0, self.custom_form(text), b"")

    def stop(self):
        pass


def on_tanh(result, otherwise=PASSES):
    return lambda text: result if b"math.tanh" in text else otherwise


def reduced(tool, symptom=None, text=GENERIC, **settings):
    return reduce(Reproducer(text, "any(pass)"), tool, Clues(symptom), ReductionSettings(jobs=1, **settings))


def test_counts_and_progress():
    tool = FakeTool(on_tanh(FAILS))
    reduction = reduced(tool)
    assert (reduction.ops_after, reduction.reruns, reduction.failure) == (3, len(tool.limits), "error: no tanh here")
    assert (int(tool.said[0].split()[0]), int(tool.said[-1].split()[0])) == (reduction.ops_before, 3)
    assert reduction.last_check == FAILS


@pytest.mark.parametrize("other", [Result(1, b"", ERROR), Result(1, b"", BEGAN + ERROR.replace(b"tanh", b"sin"))])
def test_neither_invalid_ir_nor_another_error_is_the_same_failure(other):
    assert b"math.tanh" in reduced(FakeTool(on_tanh(FAILS, otherwise=other))).reproducer.text


@pytest.mark.parametrize(
    ("result", "complaint"),
    [(PASSES, "without failing"), (Result(1, b"", ERROR), "did not get as far"), (FAILS, "fails in another way")],
)
def test_the_whole_input_must_fail_as_the_log_does(result, complaint):
    with pytest.raises(IrstepError, match=complaint):
        reduced(FakeTool(lambda _: result), Symptom(SymptomKind.ERROR, "something else"))


def test_candidates_of_a_hang_get_less_time_than_the_last_check():
    tool = FakeTool(on_tanh(Result(-9, b"", BEGAN, timed_out_after=1)))
    assert reduced(tool, Symptom(SymptomKind.HANG)).ops_after == 3
    assert (tool.limits[2], tool.limits[-1]) == (1, 10)


def interrupted_once_smaller(tool):
    def interrupt(words):
        left, _, before = words.split()[:3]
        if left != before:
            signal.raise_signal(signal.SIGINT)

    tool.on_activity = interrupt
    return tool


def test_ctrl_c_again_and_again_loses_nothing():
    tool = interrupted_once_smaller(FakeTool(on_tanh(FAILS), lambda _: signal.raise_signal(signal.SIGINT)))
    tool.stop = lambda: signal.raise_signal(signal.SIGINT)
    reduction = reduced(tool)
    assert reduction.ops_after < reduction.ops_before
    assert b"math.tanh" in reduction.reproducer.text
    assert "not checked once more" in reduction.reproducer.warnings[0]


def test_ctrl_c_keeps_the_best_so_far():
    reduction = reduced(interrupted_once_smaller(FakeTool(on_tanh(FAILS))))
    assert reduction.was_interrupted
    assert 3 < reduction.ops_after < reduction.ops_before
    assert reduction.last_check == FAILS


def test_locations_are_kept_only_if_the_failure_needs_them():
    assert b"loc(" not in reduced(FakeTool(on_tanh(FAILS)), text=LOCATED).reproducer.text
    needs_one = FakeTool(lambda text: FAILS if b"(f32) -> f32 loc(#loc" in text else PASSES)
    reproducer = reduced(needs_one, text=LOCATED).reproducer
    assert reproducer.text.partition(b'"builtin.module"')[2].count(b" loc(#loc") == 1
    assert "may name your files" in reproducer.warnings[0]


def test_generic_form_is_kept_if_custom_form_does_not_fail():
    reproducer = reduced(FakeTool(on_tanh(FAILS), custom_form=lambda _: b"module {\n}\n")).reproducer
    assert b'"math.tanh"' in reproducer.text
    assert "generic form" in reproducer.warnings[0]


@pytest.mark.parametrize(("inside", "is_unwrapped"), [(b"  math.tanh\n", True), (b"  module { math.tanh }\n", False)])
def test_a_plain_top_module_is_left_out(inside, is_unwrapped):
    text = reduced(FakeTool(on_tanh(FAILS), custom_form=lambda _: b"module {\n%s}\n\n" % inside)).reproducer.text
    assert text == (inside.lstrip() if is_unwrapped else b"module {\n%s}\n" % inside)


def test_a_result_that_does_not_fail_again_is_said_to():
    printed = []
    tool = FakeTool(lambda text: PASSES if printed else on_tanh(FAILS)(text), lambda text: printed.append(1) or text)
    reduction = reduced(tool)
    assert reduction.last_check is None
    assert "not when it was checked again" in reduction.reproducer.warnings[0]


@pytest.mark.parametrize("status", [0, 3])
def test_a_test_of_the_users_keeps_its_exit_status(status):
    test = SimpleNamespace(
        seconds=300, run=on_tanh(Result(status, b"", b""), otherwise=Result(1, b"", b"")), stop=lambda: None
    )
    assert reduced(FakeTool(lambda _: PASSES), test=test).ops_after == 3


def test_a_test_that_tells_nothing_apart_is_refused():
    with pytest.raises(IrstepError, match="empty module alike"):
        reduced(FakeTool(lambda _: PASSES), test=SimpleNamespace(seconds=300, run=lambda _: PASSES))


def crash(*functions, address=0x7F0000001000):
    frames = "".join(
        f" #{index} {address + index:#018x} {name}() (lib.so+0x10)\n" for index, name in enumerate(functions)
    )
    return symptoms_of(Result(-11, b"", b"PLEASE submit a bug report\nStack dump:\n" + frames.encode()))


def test_crashes_are_told_apart_by_their_top_frames():
    assert (
        crash("a", "b", "c", "d") == crash("a", "b", "c", "other", address=0x7E0000001000) != crash("a", "x", "c", "d")
    )


def test_a_stack_overflow_is_the_same_wherever_it_ends():
    assert crash("leaf", *["a", "b"] * 100) == crash(*["b", "a"] * 100) != crash(*["c", "d"] * 100)


def test_an_error_is_the_same_whatever_its_values_are_called_but_not_on_another_op():
    def error(value, op):
        text = f'a.mlir:1:1: error: {value} is bad\na.mlir:1:1: note: see current operation: "{op}"() : () -> ()\n'
        return symptoms_of(Result(1, b"", text.encode()))

    assert error("%1", "t.a") == error("%20#1", "t.a") != error("%1", "t.b")


def test_a_string_that_looks_like_a_location_does_not_turn_locations_on():
    assert location_flags(LOCATED) and not location_flags(b'cf.assert %0, "bad loc(x)"\n')
