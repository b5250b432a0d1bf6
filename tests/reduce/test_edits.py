import random

import pytest

from irstep.reduce import blocks, details, regions
from irstep.reduce.functions import arguments_of, returns_of
from irstep.reduce.removal import Users, merge_constants, removable_ops, remove_ops
from irstep.reduce.tree import types_of, walk
from tests.reduce.programs import chain, feeds, is_valid, load, named, names_in, one, program_of, shown, symbol


@pytest.fixture
def root():
    return load().root


def without(root, *names, users=Users.READ_AN_ARGUMENT):
    return remove_ops(root, [op.key for name in names for op in named(root, name)], users)


def test_a_lost_value_becomes_an_argument_and_an_unused_one_is_returned():
    root = without(chain("t.a", "t.b", "t.c").root, "t.b")
    function = symbol(root, "f")
    assert one(root, "t.c").operands == arguments_of(function)[1:]
    assert returns_of(function)[0].operands == (*one(root, "t.c").results, *one(root, "t.a").results)
    assert function.get(b"function_type") == b"(f32, f32) -> (f32, f32)"


def test_an_added_argument_goes_with_its_last_user_and_a_given_one_stays():
    root = without(without(chain("t.a", "t.b").root, "t.a"), "t.b")
    assert symbol(root, "f").get(b"function_type") == b"(f32) -> ()"


def test_users_can_read_past_removed_ops_of_other_types():
    root = program_of(
        '%1 = "t.a"(%0) : (f32) -> f32',
        '%2 = "t.narrow"(%1) : (f32) -> f16',
        '%3 = "t.widen"(%2) : (f16) -> f32',
        '%4 = "t.b"(%3) : (f32) -> f32',
        '"func.return"(%4) : (f32) -> ()',
    ).root
    assert feeds("t.a", "t.b")(without(root, "t.narrow", "t.widen", users=Users.READ_ITS_INPUT))


def test_a_constant_is_never_read_in_place_and_goes_with_its_last_user():
    root = program_of(
        '%1 = "t.constant"() : () -> f32',
        '%2 = "t.list"(%1) : (f32) -> f32',
        '%3 = "t.a"(%2, %0) : (f32, f32) -> f32',
        '%4 = "t.b"(%3) : (f32) -> f32',
        '"func.return"(%4) : (f32) -> ()',
    ).root
    assert names_in(without(root, "t.a", users=Users.READ_ITS_INPUT)) == ["func.func", "t.b", "func.return"]


def test_a_new_argument_is_passed_down_a_chain_of_calls(root):
    root = without(root, "arith.muli")
    assert is_valid(root)
    assert types_of(arguments_of(symbol(root, "top"))) == [b"i32", b"f64", b"i32"]
    assert symbol(root, "leaf").get(b"arg_attrs") == b"[{test.first}, {test.second}, {}]"


def test_a_function_whose_address_is_taken_gets_a_placeholder(root):
    function = symbol(without(root, "math.ceil"), "pointed_to")
    assert function.get(b"function_type") == b"(f32) -> f32"
    assert feeds("builtin.unrealized_conversion_cast", "math.erf")(function)


def test_an_llvm_function_gets_arguments_too(root):
    assert (
        symbol(without(root, "llvm.udiv"), "low").get(b"function_type") == b"!llvm.func<struct<(i32, i32)> (i32, i32)>"
    )


def test_an_llvm_function_gets_a_placeholder_for_another_type(root):
    one(root, "llvm.udiv").results[0].type = b"index"
    function = symbol(without(root, "llvm.udiv"), "low")
    assert types_of(arguments_of(function)) == [b"i32"]
    assert feeds("builtin.unrealized_conversion_cast", "llvm.insertvalue")(function)


def test_a_function_that_returns_nothing_stays_so():
    root = program_of('%1 = "t.a"(%0) : (f32) -> f32', '"t.store"(%1) : (f32) -> ()', '"func.return"() : () -> ()').root
    assert one(without(root, "t.store"), "func.return").operands == ()


def test_a_symbol_stays_while_it_is_used(root):
    keys = [symbol(root, name).key for name in ("leaf", "middle", "tensors")]
    smaller = remove_ops(root, keys, Users.READ_AN_ARGUMENT)
    assert symbol(smaller, "leaf") and symbol(smaller, "middle") and not symbol(smaller, "tensors")


def test_constants_of_one_type_merge(root):
    function = symbol(merge_constants(root, [op.key for op in named(root, "arith.constant")]), "loops")
    assert [op.get(b"value") for op in named(function, "arith.constant")] == [b"0 : index", b"0 : i64"]


def test_a_hoisted_body_reads_the_initial_values_and_feeds_the_users(root):
    hoisted = regions.hoist(root, [regions.RegionOf(one(root, "affine.for").key, 0)])
    assert not named(hoisted, "affine.yield")
    assert feeds("scf.for", "math.sqrt")(hoisted)
    assert returns_of(symbol(hoisted, "loops"))[0].operands[0] == one(hoisted, "math.sqrt").results[0]


def test_a_carried_value_goes_from_all_four_places(root):
    smaller = regions.remove_carried_values(root, one(root, "affine.for").results[:1])
    loop = one(smaller, "affine.for")
    assert types_of(loop.results) == types_of(one(smaller, "affine.yield").operands) == [b"i64"]
    assert types_of(loop.operands) == types_of(loop.blocks[0].arguments) == [b"index", b"i64"]
    assert loop.get(b"operandSegmentSizes") == b"array<i32: 0, 1, 1>"


def test_a_conditional_loses_a_result_and_keeps_its_condition(root):
    smaller = regions.remove_carried_values(root, named(root, "scf.if")[0].results)
    conditional = named(smaller, "scf.if")[0]
    assert (conditional.results, types_of(conditional.operands)) == ((), [b"i1"])


def test_a_function_with_no_body_is_private(root):
    function = symbol(regions.remove_regions(root, [regions.RegionOf(symbol(root, "top").key, 0)]), "top")
    assert (function.regions, function.get(b"sym_visibility")) == (((),), b'"private"')


def test_a_branch_goes_past_a_removed_block_and_blocks_merge(root):
    then, _, _ = blocks.later_blocks(root)
    smaller = blocks.remove_blocks(root, [then])
    merged = symbol(blocks.merge_blocks(smaller, blocks.later_blocks(smaller)), "branches")
    assert names_in(merged) == ["math.cos", "math.floor", "func.return"]
    assert feeds("math.cos", "math.floor")(merged)


def test_with_no_block_left_the_entry_returns(root):
    assert names_in(symbol(blocks.remove_blocks(root, blocks.later_blocks(root)), "branches")) == ["func.return"]


def test_weights_become_one_number_and_a_shape_stays(root):
    text = shown(details.remove_weights(root, details.ops_with_weights(root)))
    assert text.count("dense<2.0> : tensor<4xf32>") == 2
    assert "dense<[3, 4]>" in text
    assert "0x04" not in text


def test_an_unused_argument_goes_from_the_calls_too(root):
    smaller = details.remove_arguments(root, details.unused_arguments(root))
    assert is_valid(smaller)
    assert symbol(smaller, "leaf").get(b"arg_attrs") == b"[{test.first}]"


def test_each_function_keeps_one_computed_result(root):
    smaller = details.remove_results(root, details.spare_results(root))
    assert symbol(smaller, "loops").get(b"function_type") == b"(index, f32, i1) -> i64"
    assert symbol(smaller, "leaf").get(b"function_type") == b"(i32, f64) -> i32"


@pytest.mark.parametrize("seed", range(20))
def test_any_ops_can_go(root, seed):
    chance = random.Random(seed)
    for users in (*Users, *Users):
        keys = [op.key for parent in walk(root) for op in removable_ops(parent) if chance.random() < 0.15]
        root = remove_ops(root, keys, users)
        assert is_valid(root)
