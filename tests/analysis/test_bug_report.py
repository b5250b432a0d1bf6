import re

import pytest

from irstep.errors import IrstepError
from irstep.questions.why import Why
from irstep.rerun.tool import Tool
from tests.analysis.why_helpers import error, recorded, stack_dump
from tests.helpers import constant, dump, function, module, read


def report(data, **options):
    question = Why(markdown=True, **options)
    return "\n".join(line.text for line in question.lines(question.answer(read(data))))


def outside_fences(text):
    return re.sub(r"^(`{3,})\w+\n.*?^\1$", "", text, flags=re.M | re.S)


def failing(ir, message="no"):
    return dump("Lower", ir, "Before") + f"a.mlir:1:1: error: {message}\n" + dump("Lower Failed", ir)


def test_a_report_has_the_failure_the_command_and_a_small_input():
    text = report(recorded("bufferize-yield"))
    assert "Yield operand #1" in text and "line 112" not in text
    assert "```sh\nYOUR-OPT input.mlir '--pass-pipeline=builtin.module(one-shot-bufferize)'\n```" in text
    assert "scf.yield %2, %1" in text.partition("```mlir")[2] and "as the log shows it" in text


@pytest.mark.parametrize("lines", [["toy.a"] * 100, ["toy.a " + "9" * 20_000]])
def test_a_large_input_is_not_pasted(lines):
    text = report(failing(module(function(*lines))))
    assert "```mlir" not in text and "irstep reduce LOG 1 --tool" in text


def test_a_crash_with_no_header_has_its_command():
    assert "builtin.module(transform-interpreter)" in report(recorded("crash-repro"))


def test_the_pass_of_an_innocent_last_dump_is_not_offered():
    text = report(recorded("filtered-dumps-crash"))
    assert "```sh" not in text and "does not show which pass failed" in text


def test_a_missing_input_is_explained():
    assert "does not show the input" in report("a.mlir:1:1: error: no\n" + dump("A Failed", constant(1)))


def test_log_text_cannot_leave_its_fence():
    text = report(
        failing(module(function('toy.a "<b> ````"', "// <b>\r```")), "````` <b>")
        + stack_dump("f<b>()", arguments="c <b>")
    )
    assert text.count("<b>") >= 4 and "<b>" not in outside_fences(text) and "\r" not in text


def test_the_users_folders_are_left_out():
    ir = module(function('toy.a %x loc("/home/ann/net/model.py":3:1)'))
    message = r"see /home/ann/net/model.py:3, C:\Users\\ann\w.bin and https://example.org/a/b for i32/i64"
    text = report(failing(ir, message) + stack_dump("f()", arguments="/home/ann/bin/c -I=/home/ann/x.mlir"))
    assert "ann" not in text and "see model.py:3, w.bin and https://example.org/a/b for i32/i64" in text


def test_only_the_first_failures_are_spelled_out():
    log = "".join(error("toy.a", '"toy.a"()') + dump("P Failed", function("toy.a", name=f"f{n}")) for n in range(5))
    assert "Failure 3" in report(log) and "Failure 4" not in report(log) and "2 more failures" in report(log)


def test_a_log_with_no_failure_has_nothing_to_reproduce():
    assert "No error" in report(dump("A", constant(1))) and "reproduce" not in report(dump("A", constant(1)))


def test_a_tool_needs_markdown():
    with pytest.raises(IrstepError, match="--markdown"):
        Why(tool=Tool("sh"))


def test_location_aliases_go_unless_an_attribute_needs_them():
    assert "#loc" not in report(recorded("triton-one-crash"))
    ir = module(function("toy.a {start = #loc1}"), aliases='#loc1 = loc("a.py":1:1)\n')
    assert '#loc1 = loc("a.py":1:1)' in report(failing(ir))


@pytest.fixture
def tool(tmp_path):
    """A compiler that knows its version, and accepts any input."""
    path = tmp_path / "toy-opt"
    generic = '"builtin.module"() ({\n  "toy.a"() : () -> ()\n}) : () -> ()'
    path.write_text(f"#!/bin/sh\nif [ $1 = --version ]; then echo toy 1.2; else echo '{generic}'; fi\n")
    path.chmod(0o755)
    return Tool(str(path))


def test_an_input_that_does_not_fail_again_is_given_as_it_is(tool):
    text = report(failing(module(constant(1))), tool=tool)
    assert "toy 1.2" in text and "\ntoy-opt input.mlir" in text
    assert "Not reduced" in text and "as the log shows it" in text


def test_an_option_that_names_a_file_is_not_run_and_is_pointed_out(tool):
    header = "// -----// IR Dump {} Snap{}: snapshot-op-locations{{filename=/notes.txt}} //----- //\n"
    ir = module(constant(1))
    text = report(header.format("Before", "") + ir + header.format("After", " Failed") + ir, tool=tool)
    assert "Take care" in text and "once you have agreed" in text
