"""Which op each added op came from, against what the compiler's locations say."""

import re

import pytest

from irstep.certainty import Certainty
from irstep.diff.changes.places import Locations
from irstep.diff.changes.sources import Sources
from irstep.diff.diff import Comparison
from irstep.diff.layout import arrange
from irstep.diff.prepare import pair_texts
from irstep.ir.aliases import without_locations
from irstep.syntax.language import MLIR
from tests.diff.changes.located import OWN_LOCATION, Located, located, placed_ops
from tests.helpers import function


def miscredited(step, comparison):
    """The new ops whose change is not about their true source alone."""
    origins = step.origins()
    assert len(origins) > 40
    true_sources = set(origins.values())
    changes = {line: comparison.changes.at_after(line) for line in origins}
    return [
        line
        for line, change in changes.items()
        if not change or true_sources.intersection(change.before) != {origins[line]}
    ]


@pytest.mark.parametrize(
    "name", ["decompose", "linalg", "tosa", "stablehlo", "loops", "affine", "memref", "branches", "halves"]
)
def test_without_locations_every_new_op_is_credited_to_its_source(name):
    step = located(name)
    assert miscredited(step, step.compared_without_locations()) == []


def test_a_conversion_that_leaves_no_op_in_place_stays_in_step():
    step = located("llvm")
    assert len(miscredited(step, step.compared_without_locations())) < len(step.origins()) * 0.02


def test_unused_ids_become_nothing_and_a_prologue_goes_with_its_user():
    step = located("nvvm")
    sources = step.compared_without_locations().sources.of
    assert {line: sources[line] for line in step.origins()} == step.origins()


def test_a_vector_that_is_split_into_its_rows_keeps_them_together():
    def rows(name, result, *inputs):
        return [
            f"%{result}{n} = b.{name} {', '.join(f'%{each}{n}' for each in inputs)} : vector<4xf32>" for n in range(3)
        ]

    before = ["%a = a.p %x, %y : vector<3x4xf32>", "%b = a.q %a, %y : vector<3x4xf32>", "a.use %b"]
    after = [*rows("m", "a", "x", "y"), *rows("m", "b", "a", "y"), "b.use %b0, %b1, %b2"]
    arguments = ", ".join(f"%{name}{n}: vector<4xf32>" for name in "xy" for n in range(3))
    comparison = Comparison(function(*before).encode(), function(*after, arguments=arguments).encode())
    assert comparison.sources.of == {1: 1, 2: 1, 3: 1, 4: 2, 5: 2, 6: 2, 7: 3}


def test_the_ops_of_a_function_that_moved_into_a_new_module_have_their_own_sources():
    before = "module {\na.func @f() {\n%0 = a.open\na.close %0\n}\n}\n"
    after = "module {\nb.module @m {\nb.func @f() {\n%0 = b.open\nb.close %0\n}\nb.export @f\n}\n}\n"
    assert Comparison(before.encode(), after.encode()).sources.of == {2: 1, 3: 2, 4: 3, 6: 1}


def test_after_a_cast_that_became_nothing_the_expansions_stay_in_step():
    step = located("lookup")
    sources = step.compared_without_locations().sources.of
    assert sources[step.line_after(b"llvm.icmp", 2)] == step.line_before(b"arith.cmpi", 2)
    assert sources[step.line_after(b"llvm.load", 1)] == step.line_before(b"memref.load", 1)
    assert sources[step.line_after(b"llvm.func @lookup")] == step.line_before(b"func.func @lookup")


def test_a_location_that_one_op_had_is_proof_and_the_text_alone_is_not():
    step = located("linalg")
    origins = step.origins()
    with_locations = step.compared().sources
    without = step.compared_without_locations().sources
    assert {line: with_locations.of[line] for line in origins} == origins
    assert set(map(with_locations.certainty, origins)) == {Certainty.PROVEN_BY_LOG}
    assert set(map(without.certainty, origins)) == {Certainty.INFERRED}


def with_one_location_for_each_name(step):
    names = {place: name for _, name, place in placed_ops(step.before)}

    def shared(text):
        lines = (OWN_LOCATION.sub(lambda own: b' loc("%s":1:1)' % names[own[1]], line) for line in text.split(b"\n"))
        return b"\n".join(lines)

    return Located(shared(step.before), shared(step.after))


def test_a_location_that_layers_share_proves_nothing():
    step = located("linalg")
    comparison = with_one_location_for_each_name(step).compared()
    assert miscredited(step, comparison) == []
    assert set(map(comparison.sources.certainty, step.origins())) == {Certainty.INFERRED}


def test_a_shared_location_decides_where_the_text_cannot():
    def chain(*ops):
        lines = [f'%{n + 1} = {name} %{n} : i32 loc("m.py":{row}:0)' for n, (name, row) in enumerate(ops)]
        return function(*lines, f"return %{len(ops)}", arguments="%0: i32").encode()

    before = chain(("a.p", 1), ("a.q", 2), ("a.p", 1), ("a.q", 2))
    after = chain(("b.x", 1), ("b.x", 1), ("b.x", 1), ("b.x", 2), ("b.x", 1), ("b.x", 2), ("b.x", 2), ("b.x", 2))
    assert Comparison(before, after).sources.of == {1: 1, 2: 1, 3: 1, 4: 2, 5: 3, 6: 4, 7: 4, 8: 4}


def test_a_cast_with_the_location_of_its_operand_is_not_called_proven():
    before = function('%0 = a.add %x, %y loc("m":1:1)', '%1 = a.cast %0 loc("m":2:1)', "return %1")
    after = function('%0 = b.add %x, %y loc("m":1:1)', '%1 = b.cast %0 loc("m":1:1)', "return %1")
    sources = Comparison(before.encode(), after.encode()).sources
    assert [sources.certainty(line) for line in (1, 2)] == [Certainty.PROVEN_BY_LOG, Certainty.INFERRED]


def test_locations_from_elsewhere_stand_in_for_those_of_the_text():
    step = located("tosa")
    paired = pair_texts(without_locations(step.before), without_locations(step.after), MLIR, False)
    places = [re.findall(rb"(?m)^(?:.*?( loc\(.*)|.*)$", text) for text in step]
    sources = Sources(paired, Locations(*places, Certainty.PROVEN_BY_RERUN))
    assert set(map(sources.certainty, step.origins())) == {Certainty.PROVEN_BY_RERUN}


def test_a_folded_constant_at_the_top_comes_from_the_op_whose_users_read_it():
    before = function("toy.first", "%0 = toy.size %x : i32", "toy.use %0")
    after = function("%c = toy.constant 4 : i32", "toy.first", "toy.use %c")
    assert Comparison(before.encode(), after.encode()).sources.of == {1: 2}


def test_a_size_that_travels_beside_each_value_does_not_join_their_expansions():
    def lowered(n):
        inputs = f"%v{n - 1}, %s{n - 1}" if n else "%x"
        return [f"%s{n} = b.sizeof tensor<4xf32> : index", f"%v{n} = b.launch {inputs}, %s{n} : !b.resource"]

    launches = [f"%{n} = a.launch {f'%{n - 1}' if n else '%x'} : tensor<4xf32>" for n in range(4)]
    before = function(*launches, "return %3")
    after = function(*(line for n in range(4) for line in lowered(n)), "return %v3")
    assert Comparison(before.encode(), after.encode()).sources.of == {line: (line + 1) // 2 for line in range(1, 9)}


@pytest.mark.parametrize("name", ["linalg", "stablehlo", "memref"])
def test_side_by_side_each_new_op_stands_beside_its_source_or_below_it(name):
    step = located(name)
    origins = step.origins()
    comparison = step.compared_without_locations()
    rows = arrange(comparison.diff, "split", comparison.replacements)
    beside = {}
    removed = None
    for before, after in zip(rows.before, rows.after, strict=True):
        if before >= 0 and comparison.diff.before_partners[before] < 0:
            removed = before
        beside[after] = removed
    added = [line for line in origins if comparison.diff.after_partners[line] < 0]
    assert added and [line for line in added if beside[line] != origins[line]] == []


def test_an_expansion_goes_on_to_the_last_read_of_its_operand():
    first = "%0 = a.first %x : i32"
    before = function(first, "%1 = a.p %0 : i32", "%2 = a.q %1 : i32", "return %2")
    lowered = ["%1 = b.m %0 : i32", "%2 = b.n %1, %0 : i32", "%3 = b.q %2 : i32", "%4 = b.r %3 : i32"]
    after = function(first, *lowered, "return %4")
    assert Comparison(before.encode(), after.encode()).sources.of == {2: 2, 3: 2, 4: 3, 5: 3}


def test_ops_that_fit_no_expansion_still_go_to_the_one_op_near_them_that_had_their_location():
    def at(row, *lines):
        return [f'{line} loc("m.py":{row}:0)' for line in lines]

    others = [f"%o{n} = a.other {n} %x" for n in range(4)]
    strays = [f"b.peek %o{n}" for n in range(4)]
    before = function(*others, *at(1, "a.store %x"), *at(2, "a.wait %y"), "a.kept", *at(1, "a.store %y"))
    after = function(*others, *at(1, *strays), *at(2, "b.wait %y"), "a.kept", *at(1, "b.store %y"))
    assert Comparison(before.encode(), after.encode()).sources.of == {5: 5, 6: 5, 7: 5, 8: 5, 9: 6, 11: 8}


@pytest.mark.parametrize("each", [1, 2])
def test_a_long_chain_of_like_ops_is_shared_out_evenly(each):
    def chain(name, length):
        lines = [f"%{n + 1} = {name} %{n} : i32" for n in range(length)]
        return function(*lines, f"return %{length}", arguments="%0: i32").encode()

    sources = Comparison(chain("high.p", 60), chain("low.q", 60 * each)).sources.of
    assert sources == {line: (line + each - 1) // each for line in range(1, 60 * each + 1)}


def test_a_constant_comes_from_the_one_with_its_blob_and_not_from_the_op_folded_into_it():
    weights = "dense_resource<w> : tensor<4xf32>"
    before = function(f"%w = a.literal {weights}", "a.first", "%0 = a.scale %w : tensor<4xf32>", "a.use %0")
    after = function("a.first", "a.second", f"%w = b.constant {weights}", "a.use %w")
    assert Comparison(before.encode(), after.encode()).sources.of[3] == 1


def sources_of(before, after):
    """Each side is a function's body, with `; ` between its lines."""
    return Comparison(*(function(*body.split("; ")).encode() for body in (before, after))).sources.of


def test_an_op_whose_users_read_another_value_now_did_not_become_the_new_op():
    before = "%0 = a.p %y : f32; %1 = a.q %y : f32; return %1, %x, %0"
    assert sources_of(before, "%1 = b.n %y : f32; return %1, %x, %y") == {1: 2}


def test_an_op_whose_result_is_needed_did_not_become_an_op_that_nobody_reads():
    before = "%0 = a.p %x : i32; %1 = a.q %0 : f32; %2 = a.r %0 : i32; return %2, %x"
    assert sources_of(before, "%1 = b.n %x : f32; return %x, %x") == {1: 2}


def test_an_unused_op_without_a_type_may_just_vanish():
    assert sources_of("%0 = a.p %y; %1 = a.q %y; return %1", "%1 = b.m %y; return %1") == {1: 2}


def test_an_unused_op_still_gets_the_op_that_fits_it():
    assert sources_of("%0 = a.p %y; %1 = a.q %y; return %1", "%0 = b.n %y; %1 = b.k %y; return %1") == {1: 1, 2: 2}


def test_an_op_is_not_called_fused_away_while_a_new_op_reads_its_operand():
    before = "%0 = a.p %x : f32; %1 = a.q %y : i32; return %1, %0"
    after = "%0 = b.p %x : f32; %1 = b.q %y : f32; %2 = b.r %0 : f32; return %2, %1"
    assert sources_of(before, after).get(1) == 1


def test_a_call_is_known_by_its_callee_and_an_op_may_become_a_constant():
    before = "%t = h.kind; %0 = h.view.dim %x; h.view.check %x, %0, %t"
    after = "%t = v.const 5; %0 = v.call @h.view.dim(%x); v.call @h.view.check(%x, %0, %t)"
    found = sources_of(before, after)
    assert (found[2], found[3]) == (2, 3)


def test_operands_on_further_lines_are_read_by_their_op():
    before = function("%0 = a.p %x", "%1 = a.q %y", "a.run %0, %1")
    after = function("%0 = b.m %x", "%1 = b.n %y", "b.go [", "(%0),", "(%1)", "]")
    comparison = Comparison(before.encode(), after.encode())
    assert comparison.sources.after.reads(3) == [1, 2] and comparison.sources.after.last_uses[2] == 3


@pytest.mark.parametrize(
    ("line", "is_constant"),
    [("spirv.Constant 1 : i32", True), ("hal.interface.constant.load ordinal(0) : i32", False)],
)
def test_what_counts_as_a_constant(line, is_constant):
    comparison = Comparison(function("return").encode(), function(f"%0 = {line}", "return").encode())
    assert comparison.sources.after.is_constant(1) is is_constant


def test_a_blob_names_the_source_of_a_constant_whose_type_changed():
    before = "%w = a.literal dense_resource<w> : tensor<4xf32>; a.first; %0 = a.view %w : tensor<2x2xf32>; a.use %0"
    after = "a.first; a.second; %w = b.constant dense_resource<w> : tensor<2x2xf32>; a.use %w"
    assert sources_of(before, after)[3] == 1


def test_constants_whose_users_were_replaced_too_go_by_their_data():
    first, second = (f"constant dense<{number}> : vector<4xf32>" for number in (1.5, 2.5))
    before = f"%a = a.{first}; %b = a.{second}; a.kept %x; a.use %a, %b"
    after = f"%b = b.{second}; a.kept %x; b.use %b"
    assert sources_of(before, after)[1] == 2


def test_an_op_without_results_goes_on_to_a_new_op_without_results():
    after = "%0 = b.m %x; %1 = b.n %x; b.k %x; b.j %x"
    assert sources_of("a.put %x; a.get %x", after) == {1: 1, 2: 1, 3: 1, 4: 2}
