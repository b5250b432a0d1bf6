import pytest

from irstep.analysis.sides import Sides, sides_of
from irstep.diff.diff import diff_lines, diff_ops
from irstep.report.document import Document, Options
from irstep.report.step_view import complete
from irstep.syntax.language import LLVM_IR
from tests.helpers import constant, function, module, raw, read


def rows(old, new, **options):
    diff = diff_ops(old.encode(), new.encode(), **options)
    return [(row["before"], row["after"], row["kind"]) for row in diff.rows() if row["kind"] != "same"]


def marked(old, new, line):
    sides = Sides(old.encode(), new.encode())
    document = Document(sides, ("", ""), [], Options())
    complete(document, sides)
    text, marks = document.shown(1, line - 1, locations=False)
    return [text[start:end] for start, end in marks]


def layers(count, skip=None):
    lines, value = ["%w = toy.weight : i32"], "%x"
    for layer in (each for each in range(count) if each != skip):
        lines += [
            f"%k{layer} = toy.key {layer}",
            f"%a{layer} = toy.mul {value}, %k{layer}",
            f"%b{layer} = toy.add %a{layer}, %w",
        ]
        value = f"%b{layer}"
    return function(*lines, f"return {value}")


def test_identical_layers_stay_aligned_when_one_is_removed():
    removed = [(123, None, "removed"), (124, None, "removed"), (125, None, "removed")]
    assert rows(layers(80), layers(80, skip=40)) == [*removed, (127, 124, "changed")]


def test_only_the_rewired_operand_is_marked():
    old = function("%0 = toy.a %x", "%1 = toy.b %x", "%2 = toy.c %0, %y : i32")
    new = function("%7 = toy.a %x", "%0 = toy.b %x", "%9 = toy.c %0, %y : i64")
    assert rows(old, new) == [(4, 4, "changed")]
    assert marked(old, new, 4) == ["%0", "i64"]


def test_an_alias_with_another_definition_changes_its_users():
    old, new = (module(function("toy.use #map, #b"), aliases=f"#map = map<{n}>\n#b = 3\n") for n in (1, 2))
    assert (5, 5, "changed") in rows(old, new)
    assert marked(old, new, 5) == ["#map"]


def test_a_digit_deep_in_a_hidden_constant_shows():
    old, new = (function(f'%0 = toy.const dense<"0x{"AB" * 4000}{digit}{"CD" * 4000}">') for digit in "01")
    assert rows(old, new) == [(2, 2, "changed")]
    assert [len(each) < 60 for each in marked(old, new, 2)] == [True]


def test_a_hidden_location_shows_when_it_is_all_that_changed():
    old, new = (function(f'%0 = toy.a %x loc("m.py":{line}:1)') for line in (3, 4))
    assert marked(old, new, 2) == ["4"]


def test_text_in_a_string_is_not_a_value():
    assert rows(function('toy.print "%x"'), function('toy.print "%y"', arguments="%y: i32, %x: i32")) == [
        (2, 2, "changed")
    ]


def test_a_hoisted_constant_and_a_reordered_function_are_moved():
    body = ["%0 = toy.a %x", "%1 = toy.b %0", "%c = arith.constant 4 : i32", "toy.c %1, %c"]
    assert rows(function(*body), function(body[2], *body[:2], body[3])) == [(4, 2, "moved")]
    first, second = constant(1), function(*body, name="g")
    assert {kind for *_, kind in rows(module(first, second), module(second, first))} == {"moved"}


def test_ops_of_one_look_that_change_places_have_not_changed():
    chains = [[f"%{v}1 = toy.neg %{v}", f"%{v}2 = toy.mul %{v}1, %{v}1"] for v in "xy"]
    old, new = (function(*a, *b, "return %x2, %y2") for a, b in (chains, chains[::-1]))
    assert {kind for *_, kind in rows(old, new)} == {"moved"}


def test_a_fused_op_is_moved_into_the_other_region():
    def generic(result, source, *body):
        return [f"{result} = toy.map {source} {{", "^bb0(%in: i32):", *(f"  {line}" for line in body), "}"]

    first, second = (
        generic("%0", "%x", "%a = toy.exp %in", "toy.yield %a"),
        generic("%1", "%0", "%b = toy.neg %in", "toy.yield %b"),
    )
    fused = generic("%1", "%x", "%a = toy.exp %in", "%b = toy.neg %a", "toy.yield %b")
    assert (4, 4, "moved") in rows(function(*first, *second, "return %1"), function(*fused, "return %1"))


def test_a_region_that_was_only_indented_is_the_same():
    assert rows(
        module(constant(1)), module("toy.device {\n" + "".join(f"  {x}\n" for x in constant(1).splitlines()) + "}")
    ) == [
        (None, 2, "added"),
        (None, 7, "added"),
    ]


def test_blocks_may_be_renumbered_but_not_retargeted():
    def branches(first, second, yes, no):
        return function(f"cf.cond_br %x, ^{yes}, ^{no}", f"^{first}:  // pred: ^bb0", "toy.a", f"^{second}:", "toy.b")

    assert rows(branches("bb1", "bb2", "bb1", "bb2"), branches("bb5", "bb3", "bb5", "bb3")) == []
    assert rows(branches("bb1", "bb2", "bb1", "bb2"), branches("bb1", "bb2", "bb2", "bb1"))


def test_generic_form_pairs_with_custom_form():
    custom, generic = read(raw("22-after")), read(raw("22-generic"))
    texts = [log.texts.shown(log.steps[-1].after) for log in (custom, generic)]
    diff = diff_ops(*texts)
    assert not diff.attributes_compared and not any(diff.counts)
    assert diff_ops(texts[0], texts[1].replace(b'"arith.constant"', b'"toy.other"')).ops == {
        "arith.constant": -1,
        "toy.other": 1,
    }


def test_the_summary_counts_ops_and_dialects():
    log = read(raw("forward"))
    diff = sides_of(log, log.step(5)).diff()
    assert (diff.ops["torch.aten.softmax.int"], diff.ops["torch.aten.exp"]) == (-1, 1)
    assert set(diff.dialects) == {"torch"}


def test_llvm_values_and_metadata_may_be_renumbered():
    def text(a, b, meta):
        block = f"{a}:  ; preds = %1\n  %{b} = add i32 %0, 1, !dbg !{meta}\n  ret i32 %{b}"
        return f"define i32 @f(i32 %0) {{\n  br label %{a}\n\n{block}\n}}\n"

    assert rows(text(2, 3, 7), text(5, 6, 9), language=LLVM_IR) == []
    assert rows(text(2, 3, 7), text(5, 6, 9).replace("ret i32 %6", "ret i32 %0"), language=LLVM_IR) == [
        (6, 6, "changed")
    ]


def test_the_exact_diff_shows_renaming():
    assert diff_lines(constant(1).encode(), constant(1).replace("%0", "%1").encode()).counts[:2] == (1, 1)


@pytest.mark.parametrize("indent", ["", " "])
def test_regions_nested_5000_deep(indent):
    def nest(value):
        return "".join(f"{indent * d}toy.scope {{\n" for d in range(5000)) + f"toy.leaf {value}\n" + "}\n" * 5000

    assert rows(nest(1), nest(2)) == [(5001, 5001, "changed")]
