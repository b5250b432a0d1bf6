import pytest

from tests.helpers import constant, dump, outline, read, statuses
from tests.log.test_scanner import everything, read_in_pieces
from tests.log.test_wrappers import FORMS

HEADINGS = [
    "IR Dump After {}:",
    "// IR Dump After {}:",
    "# IR Dump After: {}",
    "; IR dump after {}",
    "### IR Dump After {} ###\n\nSome words.\n\n```mlir",
    "**IR Dump After {}**",
    "[IR Dump After {}]",
    ">>> IR Dump After {} <<<",
    "## `IR Dump After {}`",
    "===== IR Dump After {} =====",
    "/* IR Dump After {} */",
    "<summary>IR Dump After {}</summary>",
    "INFO:driver:IR Dump After {}",
    "// -----// IR Dump After {} (arg) //--",
    "*** IR Dump After {} ***",
]


def log_with(heading):
    stages = {"First Stage": 1, "Second": 2, "Third": 2}
    return "".join(f"{heading.format(name)}\n{constant(value)}\n" for name, value in stages.items()).encode()


@pytest.mark.parametrize("form", [None, "timestamps", "worker"])
@pytest.mark.parametrize("heading", HEADINGS)
def test_the_words_of_a_header_above_ir_are_a_header(heading, form):
    data = FORMS[form](log_with(heading)) if form else log_with(heading)
    log = read(data)
    assert [step.name for step in log.steps] == ["First Stage", "Second", "Third"]
    assert statuses(log) == ["unknown", "changed", "unchanged"]
    assert everything(read_in_pieces(data, range(7, len(data), 7), lambda: True)) == everything(log)


def test_the_ir_tells_the_language_of_a_plain_header():
    function = "define i32 @f() {{\n  ret i32 {}\n}}\n"
    log = read("".join(f"# IR Dump After DCEPass on f\n{function.format(value)}" for value in (1, 2)))
    assert [(name, status) for name, _, status in outline(log)] == [("DCEPass", "unknown"), ("DCEPass", "changed")]


def test_a_dump_of_the_input_is_the_first_before():
    assert statuses(read(f"// IR Dump Input MLIR:\n{constant(1)}\n// IR Dump After A:\n{constant(2)}")) == ["changed"]


@pytest.mark.parametrize("heading", ["## IR Dump After B\n\n```\n", "**IR Dump After B Failed**, any idea?\n"])
def test_a_heading_that_repeats_a_header_is_no_step(heading):
    assert statuses(read(dump("A", constant(1)) + heading + dump("B", constant(2)))) == ["unknown", "changed"]


def test_the_words_of_a_header_with_no_ir_below_are_no_step():
    assert len(read(dump("A", constant(1)) + "# IR Dump After each pass\nmlir-opt --help\n").steps) == 1


@pytest.mark.parametrize("text", ["IR Dump After X:", "a\\\\ // -----// IR Dump After X //----- //"])
def test_header_text_in_a_string_is_no_header(text):
    function = f'func.func @f() {{\n  toy.print "\\\\", "{text}"\n  toy.end %0\n}}\n'
    assert statuses(read(dump("A", function) + dump("B", function))) == ["unknown", "unchanged"]


@pytest.mark.parametrize("heading", ["## // -----// IR Dump After {} (x) //----- //", "### *** IR Dump After {} ***"])
def test_a_heading_that_copies_a_whole_header_is_no_step(heading):
    log = "".join(f"{heading.format(name)}\n\n```\n{dump(name, constant(1))}```\n" for name in "AB")
    assert statuses(read(log)) == ["unknown", "unchanged"]
