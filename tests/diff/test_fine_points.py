"""The smallest program for each finer condition in the matcher. Tags are as in `test_matcher`."""

import pytest

from irstep.diff.diff import diff_ops
from irstep.diff.prepare import pair_texts
from irstep.diff.result import CHANGED, REMOVED, SAME, SPELLING
from irstep.syntax.language import MACHINE_IR, MLIR
from tests.diff.test_matcher import check, check_texts
from tests.helpers import function, module

CASES = {
    "equal casts count when their operands agree": (
        "%a = t.cast %y @a; %b = t.cast %y @b; t.use %a @c",
        "%a = t.cast %y @a; %b = t.cast %y @b; t.use %z @; t.use %a @c",
    ),
    "a constant that moved is no anchor": (
        "%a = t.const 1 @a; %b = t.mul %x, %a @b; %c = t.const 2 @c; t.use %c @d",
        "%a = t.const 1 @a; %c = t.const 2 @c; %b = t.mul %x, %x, %a @b; t.use %c @d",
    ),
    "a shared operand speaks for a used op that gained another": (
        "%a = t.cast %x @a; %b = t.add %x, %a @",
        "%a = t.cast %x, %y @a; %n = t.new %x, %a @",
    ),
    "a used op with other operands is another op, seen from before": (
        "%a = t.f %x @; t.old %a @",
        "%a = t.f %y, %y @",
    ),
    "a used op with other operands is another op, seen from after": (
        "%a = t.f %x @",
        "%a = t.f %y, %y @; t.new %a @",
    ),
    "a used op with as many operands is the same if nothing else could be": (
        "%a = t.f %x @a; t.old %a @",
        "%a = t.f %y {fast} @a; t.new %a @",
    ),
    "either of two equal constants will do as an operand": (
        "%a = t.const 2 @a; %b = t.const 2 @b; t.use %b @c",
        "%a = t.const 2 @a; %b = t.const 2 @b; t.use %z @; t.use %b @c",
    ),
    "operands are compared as the side before knows them": (
        "%a = t.neg %x @a; %b = t.neg %y @b",
        "%a = t.neg %x @a; %b = t.neg %y, %y @b",
    ),
    "only paired ancestors count": (
        "%a = t.mul %x, %y @; %b = t.mul %a, %x @b; t.use %a @c",
        "%n = t.wrap %x @; %b = t.mul %x, %n @b; t.use %x @c",
    ),
    "the position of a paired operand tells two ops apart": (
        "%a = t.cast %y @a; %b = t.mul %a, %y @; %c = t.mul %y, %a @c",
        "%a = t.cast %y, %x @a; %n = t.new %a, %y @; %c = t.mul %y, %a @c",
    ),
    "a body does not pair ops of different names": (
        "%a = t.neg %y @a; %b = t.scope %a -> %in { @; t.yield %in @c; }",
        "%w = t.wrap %y @; %a = t.neg %w @a; %n = t.new %a -> %in { @; t.yield %in @c; }",
    ),
    "an argument is not taken for the op that it replaced": (
        "%a = t.cast %x @; %b = t.add %a, %y @b; t.use %b @c",
        "%b = t.add %x, %y, %y @b; t.use %b @c",
    ),
    "the search behind a value stops at a paired op": (
        "%a = t.mul %y, %x @a; %b = t.neg %y @; %c = t.add %a, %y @c; %d = t.add %a, %c @; %e = t.add %d, %d @e;"
        "t.use %d @f",
        "%a = t.mul %y, %x @a; %c = t.add %a, %y @c; %e = t.add %a, %a @e; t.use %a @f",
    ),
    "ops that a correction freed are paired again": (
        "%a = t.const 2 @a; %b = t.add %y, %y @b; %c = t.neg %a @c; %d = t.add %a, %a @d; t.use %d @e; t.use %c @f",
        "%a = t.const 2 @a; %c = t.neg %a @c; %n = t.wrap %a @; %d = t.add %a, %n @d; %b = t.add %y, %y @b;"
        "t.use %d @e; t.use %c @f",
    ),
    "a user pairs its middle operand too": (
        "%a = t.const 1 @a; %b = t.const 5; t.use %x, %a, %y @c",
        "%b = t.const 6; %a = t.const 2 @a; t.use %x, %a, %y @c",
    ),
    "terminators of different names are different ops": (
        "t.loop %x { @a; t.one %x @; }",
        "t.loop %x { @a; t.two %x @; }",
    ),
    "a terminator leads to what it yields": (
        "t.loop %x { @a; %d = t.const 5; %c = t.const 1 @c; t.yield %c @b; }",
        "t.loop %x { @a; %c = t.const 2 @c; %d = t.const 6; t.yield %c {fast} @b; }",
    ),
    "a user leads to an op that was hoisted and edited": (
        "t.loop { ; %a = t.f %x @a; t.use %a @b; }",
        "%a = t.f %y {fast} @a; %c = t.f %x {slow} @; t.loop { ; t.use %a @b; }",
    ),
    "an op that gains an operand was no constant": (
        "%a = t.make @a; %b = t.make {b}; t.use %a @c",
        "%b = t.make {c}; %a = t.make %x @a; t.use %a @c",
    ),
    "an op with a constant, or a cast of one, hands its other operand on": (
        "%a = t.f %x @a; %b = t.f %y {b}; t.use %a @c",
        "%b = t.f %z {c}; %k = t.const; %l = t.cast %k; %a = t.f %z, %z @a; %n = t.mul %l, %a; t.use %n @c",
    ),
    "a user looks into a region by what it yields": (
        "%a = t.f %x @a; %b = t.f %y {b}; t.use %a @c",
        "%b = t.f %z {c}; %a = t.f %z, %z @a; %n = t.scope { ; t.yield %a; }; t.use %n @c",
    ),
    "an op that lost its operand is no constant": (
        "%a = t.make %x @a; %b = t.make {b}; t.use %a @c",
        "%b = t.make {c}; %a = t.make @a; t.use %a @c",
    ),
    "regions that look alike are paired line by line": (
        "t.loop { @l; %a = t.const @a; %b = t.const @b; t.end %a @e; }",
        "t.loop { @l; %a = t.const @a; %b = t.const @b; t.end %b @e; }",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_pairs(case):
    check(*CASES[case])


def test_equal_ops_stay_in_their_own_functions():
    before = module(function("t.a  @a", name="f"), function("t.a  @b", name="g"))
    after = module(function("t.a  @b", "t.new", name="g"), function("t.a  @a", "t.new", name="f"))
    check_texts(before, after)


def kind_of_use(before, after):
    return diff_ops(before.encode(), after.encode()).after_kinds[1]


def test_where_an_argument_was_dropped_its_neighbour_is_still_itself():
    before = "t.loop (%a, %b) {\n  t.use %b\n}\n"
    assert kind_of_use(before, "t.loop (%a) {\n  t.use %a\n}\n") == SAME


def test_a_lowered_function_keeps_its_arguments_but_another_function_does_not():
    before = module(function("t.use %y"))
    lowered = before.replace("func.func", "llvm.func")
    for after, is_same in ((lowered, True), (lowered.replace("@f", "@g"), False)):
        assert (diff_ops(before.encode(), after.encode()).after_kinds[2] == SAME) is is_same


def test_swapped_operands_are_both_marked():
    diff = diff_ops(function("t.use %x, %y").encode(), function("t.use %y, %x").encode())
    assert diff.rewired == {1: {0, 1}}


GENERIC = """\
"t.fn"() ({
  "t.loop"() ({
  ^bb0(%i: index):
    "t.a"() : () -> ()
    "t.yield"(YIELDED) : () -> ()
  }) : () -> ()
}) : () -> ()
"""
CUSTOM = "t.fn {\n  t.loop %i {\n    t.a\n  }\n}\n"


@pytest.mark.parametrize(("yielded", "kind", "ops"), [("", SPELLING, {}), ("%i", REMOVED, {"t.yield": -1})])
def test_custom_form_may_leave_out_a_terminator_only_if_it_yields_nothing(yielded, kind, ops):
    diff = diff_ops(GENERIC.replace("YIELDED", yielded).encode(), CUSTOM.encode())
    assert (diff.before_kinds[4], diff.ops) == (kind, ops)


def test_custom_form_may_leave_out_a_whole_region_but_not_the_op_that_has_it():
    generic = GENERIC.replace("YIELDED", "%i").encode()
    assert set(diff_ops(generic, b"t.fn {\n  t.loop\n}\n").before_kinds[2:5]) == {SPELLING}
    assert set(diff_ops(generic, b"t.fn {\n  t.other\n}\n").before_kinds[1:5]) == {REMOVED}


@pytest.mark.parametrize("text", [GENERIC.replace("YIELDED", ""), CUSTOM.replace("t.a", "t.a\n    t.yield")])
def test_within_one_form_a_missing_terminator_is_a_change(text):
    after = "".join(line for line in text.splitlines(keepends=True) if "t.yield" not in line)
    assert diff_ops(text.encode(), after.encode()).ops == {"t.yield": -1}


@pytest.mark.parametrize("step", [1, -1])
def test_custom_form_may_leave_out_types(step):
    generic = '"t.fn"() ({\n  %0 = "t.a"(%x) : (tensor<1xi8>) -> tensor<2xi8>\n}) : () -> ()\n'
    sides = [generic.encode(), b"t.fn {\n  %0 = t.a %x : tensor<2xi8>\n}\n"][::step]
    assert diff_ops(*sides).after_kinds[1] == SAME


def test_an_empty_line_is_no_change_and_a_label_is_no_op():
    diff = diff_ops(b"t.fn {\n  t.a\n\n^bb1:\n  t.b\n}\n", b"t.fn {\n  t.a\n  t.b\n}\n")
    assert (diff.before_kinds[2], diff.ops) == (SPELLING, {})


def test_a_further_result_is_still_itself():
    before = function("%a, %b = t.two", "t.use %b")
    assert diff_ops(before.encode(), function("%c, %d = t.two", "t.use %d", "t.new").encode()).after_kinds[2] == SAME


def test_a_value_from_outside_the_text_is_still_itself():
    assert kind_of_use("t.loop {\n  t.use %out\n}\n", "t.loop {\n  t.use %out\n  t.new\n}\n") == SAME


def test_an_op_of_one_look_is_counted_in_its_own_function():
    before = module(function("t.a  @", "t.old", name="f"), function("t.a  @a", "t.old", name="g"))
    check_texts(before, module(function("t.new", name="f"), function("t.a  @a", "t.new", name="g")))


def machine_kinds(before, after):
    texts = (
        "# Machine code for function f:\nbb.0:\n  " + body.replace("; ", "\n  ") + "\n" for body in (before, after)
    )
    return diff_ops(*(text.encode() for text in texts), MACHINE_IR).after_kinds[2:]


def test_registers_are_renamed_by_their_definitions_and_not_by_their_uses():
    assert set(machine_kinds("%0 = A; USE %0", "%5 = A; USE %5")) == {SAME}
    assert machine_kinds("%0 = A; USE %0", "%0 = A; %1 = B; USE %1")[2] == CHANGED
    assert machine_kinds("%1 = B; USE %1", "USE %7")[0] == CHANGED
    assert machine_kinds("USE %7", "%1 = B; USE %1")[1] == CHANGED


def test_assigning_physical_registers_changes_instructions_and_does_not_replace_them():
    kinds = machine_kinds("%0:gpr = LUI 1; %1:gpr = ADDI %0:gpr, 1", "$x11 = LUI 1; $x12 = ADDI $x11, 1")
    assert list(kinds) == [CHANGED, CHANGED]


def test_an_op_is_counted_in_its_own_function_though_the_functions_changed_places():
    def named(name, tag, last):
        return function(f"t.a  @{tag}", last, name=name)

    before = module(named("f", "a", "t.old"), named("g", "b", "t.old"))
    after = module(named("g", "b", "t.new"), named("h", "", "t.new"), named("f", "a", "t.new"))
    check_texts(before, after)


def test_names_in_scope_are_operands_even_after_a_symbol():
    before = function("toy.op @name(%x: i32, %y: i32) {", "  toy.end", "}")
    after = function("toy.op @name(%y: i32, %x: i32) {", "  toy.end", "}")
    assert diff_ops(before.encode(), after.encode()).rewired == {1: {0, 1}}


def test_the_arguments_of_an_inner_function_may_hide_outer_names():
    def nested(name):
        return function(f"func.func @inner({name}: i32) {{", f"  toy.use {name}", "}").encode()

    assert set(diff_ops(nested("%x"), nested("%y")).after_kinds) == {SAME}


@pytest.mark.parametrize("aliases", ["", "#map = affine_map<(d0) -> (d0)>\n#loc1 = loc(unknown)\n"])
def test_a_function_that_is_the_same_to_the_byte_is_not_read(aliases):
    kept = function("t.kept", name="f")
    texts = (module(kept, function(op, name="g"), aliases=aliases).encode() for op in ("t.old", "t.new"))
    paired = pair_texts(*texts, MLIR, spliced=False)
    assert b"t.new" in paired.after.names and b"t.kept" not in paired.after.names
    assert paired.diff.counts == (1, 1, 0, 0)
