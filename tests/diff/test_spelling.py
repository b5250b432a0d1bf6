"""What is a change and what is only spelling, for the diff and for the status alike."""

import lzma

import pytest

from irstep.analysis.sides import sides_of
from irstep.diff.diff import diff_ops
from irstep.diff.marks import changed_tokens
from irstep.ir.compare import same_ir, skips_regions
from irstep.ir.outline import op_bounds
from irstep.ir.units import with_aliases_expanded
from irstep.syntax.language import LLVM_IR, MACHINE_IR, MLIR
from tests.helpers import LOGS, function, module, read

DIALECTS = LOGS / "dialects"


def kinds(before, after, language=MLIR, spliced=False):
    texts = before.encode(), after.encode()
    found = [row["kind"] for row in diff_ops(*texts, language, spliced).rows() if row["kind"] != "same"]
    if language is MLIR:
        texts = [with_aliases_expanded(text[slice(*op_bounds(text))], text) for text in texts]
    assert same_ir(*texts, language, spliced) == (not found)
    return found


def marked(before, after, line, language=MLIR):
    rewired = diff_ops(before.encode(), after.encode(), language).rewired.get(line, frozenset())
    texts = before.splitlines()[line], after.splitlines()[line]
    marks = changed_tokens(*texts, rewired, ({}, {}), exact=False)
    return [[text[start:end] for start, end in spans] for text, spans in zip(texts, marks, strict=True)]


def llvm(*lines, name="f"):
    return "\n".join([f"define void @{name}(ptr %p, ptr %q) {{", *(f"  {line}" for line in lines), "}\n"])


def machine(*lines):
    return "\n".join(["# Machine code for function f: NoPHIs", "bb.0:", *(f"  {line}" for line in lines), ""])


@pytest.mark.parametrize("string", ["%x", "^bb1", "#map", "a // b", " loc(x)", "distinct[0]", "#a<", "{", "@x"])
def test_a_string_is_only_text(string):
    def text(string=string, x="x", alias="map"):
        body = function(f'toy.p "{string}", %{x}, #{alias} loc(unknown)', arguments=f"%{x}: i1, %y: i1")
        return module(body, aliases=f"#{alias} = 1\n")

    assert kinds(text(), text(x="z", alias="other")) == []
    assert kinds(text(), text().replace(", %x,", ", %y,")) == ["changed"]
    edited = string.translate(str.maketrans("xb0p{", "yc1q}")).replace("#a<", "<")
    assert kinds(text(), text(edited)) == ["changed"]


def test_a_function_named_loc_is_no_location():
    before, after = (function(f"call @loc({value}) : (i32) -> ()") for value in ("%x", "%y"))
    assert kinds(before, after.replace("-> ()", "-> () loc(unknown)")) == ["changed"]


def test_a_tied_result_is_a_use_of_an_argument():
    for body in ("", " {\n  util.return\n}"):
        tied = module(f"util.func @f(%a: i1, %b: i1) -> %a{body}")
        assert kinds(tied, tied.replace("%a", "%c")) == []
        assert kinds(tied, tied.replace("-> %a", "-> %b")) == ["changed"]


def test_a_region_on_a_later_line_belongs_to_the_op_above():
    before = (DIALECTS / "stablehlo.mlir").read_bytes()
    ops = diff_ops(before, b"module {\n}\n").ops
    assert ops["stablehlo.while"] == -2 and not ops.keys() & {"cond", "reducer"}


def test_only_the_case_that_was_added_to_a_switch_shows():
    before = function("cf.switch %x : i32, [", "  default: ^bb1,", "  1: ^bb1", "]", "^bb1:", "return")
    assert kinds(before, before.replace("1: ^bb1\n", "1: ^bb1,\n    2: ^bb1\n")) == ["added"]


def test_a_call_that_moves_into_a_loop_is_the_same_call():
    assert kinds(function("call @g(%x)"), function("toy.loop {", "  func.call @g(%x)", "}")) == ["added", "added"]


def test_distinct_numbers_say_only_which_are_the_same():
    def text(*numbers):
        return function(*(f"toy.op{index} distinct[{number}]<>" for index, number in enumerate(numbers)))

    assert kinds(text(0, 1, 0, 0), text(5, 0, 5, 5)) == []
    assert kinds(text(0, 1, 0, 0), text(1, 1, 0, 0)) == ["changed"]
    assert marked(text(0, 1, 0, 0), text(1, 1, 0, 0), 1) == [["distinct[0]"], ["distinct[1]"]]


def test_each_function_of_a_spliced_module_has_its_own_numbers():
    def text(second):
        return module(function("toy.a distinct[0]<>"), function(f"toy.b distinct[{second}]<>", name="g"))

    assert kinds(text(1), text(0), spliced=True) == []
    assert kinds(text(1), text(0)) == ["changed"]


def test_generic_form_is_compared_with_custom_form_by_operands_and_types():
    def counts(operand="%x", shape="2"):
        generic = f"""\
"func.func"() <{{sym_name = "f"}}> ({{
^bb0(%x: i32, %y: i32):
  "toy.loop"() ({{
    %0 = "toy.a"({operand}) : (i32) -> tensor<{shape}xi32>
    "toy.yield"() : () -> ()
  }}) : () -> ()
}}) : () -> ()
"""
        custom = function("toy.loop {", "  %0 = toy.a %x : tensor<2xi32>", "}")
        return diff_ops(custom.encode(), generic.encode()).counts

    assert counts() == (0, 0, 0, 0)
    assert counts(operand="%y") == counts(shape="3") == (0, 0, 1, 0)


def test_an_undefined_register_may_be_renumbered():
    assert kinds(machine("RET undef %1:gpr"), machine("RET undef %2:gpr"), MACHINE_IR) == []


def test_a_register_that_keeps_its_name_is_the_same_though_its_definition_was_replaced():
    before, after = (machine(f"%1:gpr = {op}", "RET %1:gpr") for op in ("MOVi 0", "ZERO"))
    assert kinds(before, after, MACHINE_IR) == ["removed", "added"]


def test_skipped_regions_are_recognised_outside_strings():
    assert skips_regions(b"module {...}\n")
    assert not skips_regions(b'toy.print "{...}"\n')


def test_the_marks_find_an_operand_among_arguments_and_strings():
    before, after = (function(f'toy.for "%d" %i = %x, a: {value}: i1 {{', "}") for value in ("%x", "%y"))
    assert marked(before, after, 1) == [["%x"], ["%y"]]


@pytest.mark.parametrize(
    "edited", ["%r = tail call i32 @g(ptr %p)", "%r = call fastcc i32 @g(ptr noundef nonnull align 8 %p) #1, !dbg !4"]
)
def test_an_llvm_instruction_that_gains_details_is_changed(edited):
    others = ["%a = call i32 @h()", "%b = call i32 @h()"]
    before = llvm(*others, "%r = call i32 @g(ptr %p)")
    assert diff_ops(before.encode(), llvm(edited).encode(), LLVM_IR).after_partners[1] == 3


def test_a_type_in_an_llvm_signature_is_no_argument():
    before = llvm("ret void").replace("ptr %p", "ptr byval(%struct.A) %p")
    assert kinds(before, before.replace("struct.A", "struct.B"), LLVM_IR) == ["changed"]


def test_quoted_llvm_names_are_names():
    before = llvm('%"a b" = load i8, ptr %p', 'br label %"c d"', '"c d":', 'ret i8 %"a b"')
    before = before.replace('  "c d":', '"c d":')
    assert kinds(before, before.replace('"a b"', "a").replace("c d", "e f"), LLVM_IR) == []


def test_the_unnamed_entry_block_is_renumbered_with_the_arguments():
    def text(arguments, entry):
        return f"define void @f({arguments}) {{\n  br label %b\nb:\n  %v = phi i1 [ true, %{entry} ]\n}}\n"

    assert kinds(text("i1 %0, i1 %1", 2), text("i1 %0", 1), LLVM_IR) == ["changed"]


def test_metadata_is_compared_by_definition_where_the_module_has_its_own():
    def text(number, kind):
        return llvm(f"store i8 0, ptr %p, !tbaa !{number}") + f'!{number} = !{{!"{kind}"}}\n'

    assert kinds(text(0, "int"), text(7, "int"), LLVM_IR) == []
    assert kinds(text(0, "int"), text(0, "float"), LLVM_IR) != []
    assert kinds(text(0, "stale"), text(7, "int"), LLVM_IR, spliced=True) == []


def test_a_second_definition_of_another_register_shows():
    def text(register):
        return machine("%1:gpr = MOVi 1", f"%{register}:gpr = MOVi 2", "%1:gpr = MOVi 3", "RET %1:gpr")

    assert kinds(text(1), text(2), MACHINE_IR) == ["changed"]


def test_a_use_of_a_replaced_register_is_changed():
    before, after = machine("%1:gpr = MOVi 1", "RET %1:gpr"), machine("%2:gpr = ZERO", "RET %2:gpr")
    assert kinds(before, after, MACHINE_IR) == ["removed", "added", "changed"]


def test_stack_slots_are_not_renumbered_and_slot_indexes_are():
    before = machine("t2STRi $r0, %stack.0")
    assert kinds(before, before.replace("stack.0", "stack.1"), MACHINE_IR) == ["changed"]
    assert kinds(before, before.replace("bb.0", "0B\tbb.0").replace("  t2", "16B\t  t2"), MACHINE_IR) == []
    assert diff_ops(before.encode(), machine().encode(), MACHINE_IR).ops == {"t2STRi": -1}


@pytest.fixture(scope="module")
def llc():
    return read(lzma.decompress((DIALECTS / "llc.log.xz").read_bytes()))


@pytest.mark.parametrize("name", ["RegBankSelect", "Live Variable Analysis"])
def test_banks_and_flags_change_instructions_and_replace_none(llc, name):
    counts = sides_of(llc, next(step for step in llc.steps if step.name == name)).diff().counts
    assert counts.changed > 10
    assert (counts.added, counts.removed, counts.moved) == (0, 0, 0)


def test_a_step_is_changed_just_where_its_diff_shows_something(llc):
    for log in (llc, read((DIALECTS / "opt.log").read_bytes())):
        verdicts = {
            (log.status(step), any(sides_of(log, step).diff().counts))
            for step in log.steps
            if log.status(step) in ("changed", "unchanged") and step.before and step.after
        }
        assert ("changed", True) in verdicts
        assert verdicts <= {("changed", True), ("unchanged", False)}


def test_lines_stay_paired_both_ways_when_a_broken_side_ends_its_op_early():
    whole = "module {\n  toy.a\n  toy.b\n  toy.c\n}\n"
    broken = 'module {\n  toy.b\n  toy.c\n}\n#loc = loc("m":1:1)\n  toy.a\n'
    diff = diff_ops(whole.encode(), broken.encode())
    assert (diff.before_partners[1], diff.after_partners[5]) == (5, 1)
