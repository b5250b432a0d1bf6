"""Each kind of evidence that the matcher uses, in a program where nothing else would give the right pairs.

A line that ends in `@a` must be paired with the line that ends in `@a` on the other side. One that ends in `@` has no
partner.
"""

import re

from irstep.diff.diff import diff_ops
from irstep.diff.sequences import align, longest_rising
from tests.helpers import function, module

TAG = re.compile(r" +@(\w?)$", re.M)


def check_texts(before, after):
    diff = diff_ops(TAG.sub("", before).encode(), TAG.sub("", after).encode())
    for line, partner in enumerate(diff.before_partners):
        assert partner < 0 or diff.after_partners[partner] == line
    tags = [[found and found[1] for found in map(TAG.search, text.splitlines())] for text in (before, after)]
    for partners, own, facing in ((diff.before_partners, *tags), (diff.after_partners, *tags[::-1])):
        for line, tag in enumerate(own):
            if tag is not None:
                assert partners[line] == (facing.index(tag) if tag else -1), f"line {line + 1}"
    return diff


def check(before, after):
    """Each side is a function's body, with `;` between its lines."""
    # An op is added, or else a function this small would be paired line by line.
    bodies = f"{before}; return", f"{after}; toy.added; return"
    return check_texts(*(function(*map(str.strip, body.split(";"))) for body in bodies))


def test_a_symbol_pairs_functions_that_share_nothing_else():
    before = module("toy.fn @one(i1) {  @a\n  toy.p\n}", "toy.fn @two(i1) {  @b\n  toy.q\n}")
    after = module("toy.fn @two(i8) {  @b\n  toy.r\n}", "toy.fn @one(i8) {  @a\n  toy.s\n}")
    check_texts(before, after)


def test_ops_with_different_symbols_are_different_ops():
    check_texts(module("toy.global @one : i1  @"), module("toy.global @two : i1  @"))


def test_a_location_tells_equal_ops_apart():
    check('toy.p %x loc("m":1:1) @; toy.p %x loc("m":2:1) @a', 'toy.p %x loc("m":2:1) @a')


def test_an_unknown_location_is_no_evidence():
    check('toy.p 1 loc(unknown) @a; toy.p 2 loc("m":2:1) @b', 'toy.p 1 loc("m":1:1) @a; toy.p 2 loc(unknown) @b')


def test_a_shared_location_is_no_evidence():
    here = 'loc("m":1:1)'
    check(f"toy.p 1 {here} @a; toy.p 2 {here} @b", f"toy.p 2 {here} @b; toy.p 1 {here} @a")


def test_locations_win_over_positions_in_a_region():
    one, two = 'toy.p loc("m":1:1) @a', 'toy.p loc("m":2:1) @b'
    check(f'toy.r {{; {one}; {two}; }} loc("m":3:1)', f'toy.r {{; {two}; {one}; }} loc("m":3:1)')


def test_equally_many_ops_pair_in_order_though_all_their_operands_changed():
    def body(source):
        return f"%0 = toy.{source}; toy.m %0, %0 @a; %1 = toy.k 1 @c; toy.m %0, %0 @b; toy.n %1, %0"

    check(body("p"), body("q"))


def test_a_constant_is_known_by_its_user_and_not_by_its_order():
    check("%0 = toy.k @a; %1 = toy.k @b; toy.p %0; toy.q %1", "%0 = toy.k @b; %1 = toy.k @a; toy.p %1; toy.q %0")


def test_operands_tell_which_of_two_like_ops_is_left():
    check("toy.p %x @; toy.p %y @a", "toy.p %y @a")


def test_operands_count_a_constant_by_what_it_is():
    check("%0 = toy.k 1; %1 = toy.k 1; %2 = toy.k 2; toy.p %x, %2 @; toy.p %x, %1 @a", "%0 = toy.k 1; toy.p %x, %0 @a")


def test_operands_do_not_take_an_op_from_a_partner_with_the_same_operands():
    check("toy.p %x @a; toy.s; toy.p %y @b", "toy.p %y @a; toy.s; toy.p %y @b")


def test_of_two_ops_with_the_same_operands_the_one_with_the_same_neighbour_is_the_old_one():
    check("toy.s; toy.t; toy.p %x @a", "toy.s; toy.p %x @; toy.t; toy.p %x @a")
    check("toy.s; toy.p %x @a; toy.t", "toy.s; toy.p %x @a; toy.t; toy.p %x @")


def test_ops_that_changed_places_take_their_users_along():
    first, second = (f"%{v}1 = toy.m %{v}, %{v} @{v}; %{v}2 = toy.m %{v}1, %{v}1; toy.u %{v}2, %{v}2" for v in "xy")
    diff = check(f"{first}; {second}", f"{second}; {first}")
    assert diff.counts == (1, 0, 0, 3)


def test_of_merged_ops_the_first_survives_and_of_dead_ones_none():
    check("%0 = toy.k @; %1 = toy.k @a; %2 = toy.k @; toy.p %2; toy.q %1", "%0 = toy.k @a; toy.p %0; toy.q %0")


def test_a_user_pairs_an_op_that_only_kept_its_name():
    check(
        "%0 = toy.a %x : i1 @; %1 = toy.a %x : i2 @a; toy.u %1", "%0 = toy.a %y : i3 @a; %1 = toy.a %y : i4 @; toy.u %0"
    )


def test_a_user_pairs_through_casts():
    check(
        "%0 = toy.a %x : i1 @; %1 = toy.a %x : i2 @a; toy.u %1",
        "%0 = toy.a %y : i3 @a; %1 = toy.a %y : i4 @; %k = toy.k; %2 = toy.cast %0, %k; toy.u %2",
    )


def test_a_user_pairs_into_a_region_and_out_of_it():
    check(
        "%0 = toy.a %x : i1 @; %1 = toy.a %x : i2 @a; toy.u %1",
        "%0 = toy.a %y : i3 @a; %1 = toy.a %y : i4 @;%2 = toy.w %1, %0 {; ^bb0(%p: i1, %q: i1):; toy.y %q; }; toy.u %2",
    )


def test_a_user_that_gained_operands_pairs_its_first_and_last():
    check(
        "%0 = toy.k @a; %1 = toy.k @b; %u = toy.u %0, %1; toy.v %u",
        "%0 = toy.k @b; %1 = toy.k @; %2 = toy.k @a; %u = toy.u %2, %1, %0; toy.v %u",
    )


def test_a_distant_user_pairs_ops_that_look_alike():
    check(
        "%s = toy.s %x, %y; %0 = toy.a %s @; %1 = toy.a %s @a; toy.u %1",
        "%s = toy.t %x, %y; %0 = toy.a %s @a; %1 = toy.m %0, %x; toy.u %1",
    )


def test_an_edited_constant_is_paired_by_its_direct_user_only():
    check("%0 = toy.k 1 @a; toy.u %0", "%0 = toy.k 2 @a; toy.u %0")
    check("%0 = toy.k 1 @; toy.u %0", "%0 = toy.k 2 @; %1 = toy.cast %0; toy.u %1")


def test_a_constant_that_looks_the_same_is_preferred_to_an_edited_one():
    check("%0 = toy.k 1 @; %1 = toy.k 2 @a; %2 = toy.k 2 @; toy.p %0; toy.q %1", "%0 = toy.k 2 @a; toy.p %0; toy.q %0")


def test_ancestors_pair_ops_behind_new_casts():
    check(
        "%0 = toy.s; %1 = toy.t; toy.p %0 : i1 @a; toy.p %1 : i1 @b",
        "%0 = toy.s; %1 = toy.t; %2 = toy.cast %1; %3 = toy.cast %0; toy.p %2 : i8 @b; toy.p %3 : i8 @a",
    )


def test_an_op_is_known_by_what_its_region_yields():
    check(
        "toy.r 1 { @a; %0 = toy.s; toy.y %0 : i1; }; toy.r 2 { @b; %0 = toy.t; toy.y %0 : i1; }",
        "toy.r 3 { @b; %0 = toy.t; toy.y %0 : i8; }; toy.r 4 { @a; %0 = toy.s; toy.y %0 : i8; }",
    )


def test_paired_ops_pair_their_terminators_and_what_feeds_those():
    check(
        "%r = toy.r 1 {; %0 = toy.k @; %1 = toy.k @a; toy.y %1 : i1 @b; }; toy.u %r",
        "%r = toy.r 2 {; %0 = toy.k @a; toy.y %0 : i8 @b; }; toy.u %r",
    )


def test_what_is_left_pairs_between_its_neighbours():
    check("toy.p @; toy.s %x; toy.p @a; toy.t %x; toy.p @", "toy.s %x; toy.p @a; toy.t %x")


def test_an_op_is_followed_into_another_function():
    before = module(function("toy.p 1  @a", "toy.s %x"), function("toy.t %x", name="g"))
    after = module(function("toy.s %x"), function("toy.t %x", "toy.p 1  @a", name="g"))
    assert check_texts(before, after).counts == (0, 0, 0, 1)


def test_a_name_is_enough_where_nothing_else_could_be_meant():
    check("toy.p 1 @a", "toy.p 2 @a")
    check("toy.p 1 @; toy.p 3 @", "toy.p 2 @")
    check("toy.p 1, %x @a; toy.p 3, %y @", "toy.p 2, %x @a")


def test_a_name_is_not_enough_for_lists_of_other_things_with_other_users():
    check("%0 = toy.list %x, %x @; toy.p %0", "%k = toy.k; %0 = toy.list %k @; toy.q %0")


def test_a_cast_after_a_loop_is_not_taken_for_one_inside_it():
    check(
        "%r = toy.for : B {; %0 = toy.dot %x, %y : A; %1 = toy.cast %0 : A to B @; toy.y %1; };"
        "%2 = toy.cast %r : B to B @a; toy.store %2 : B",
        "%r = toy.for : A {; %0 = toy.dot %x, %y : A; toy.y %0; }; %2 = toy.cast %r : A to B @a; toy.store %2 : B",
    )


def test_equally_many_ops_pair_in_order_inside_a_region_that_changed():
    check(
        "toy.r {; %0 = toy.p; toy.m %0, %0 @a; toy.s %x; toy.m %0, %0 @b; toy.y; }",
        "toy.r {; %0 = toy.q; toy.s %x; toy.m %0, %0 @a; toy.m %0, %0 @b; toy.y; }",
    )


def test_like_ops_pair_within_their_gap_before_they_pair_across_the_function():
    check("toy.p %y, %y @a; toy.p @b; toy.p @c", "toy.p @c; toy.p %y, %y @a; toy.p @b")


def test_like_ops_with_two_operands_pair_by_their_count():
    check(
        "%a = toy.r {; toy.y; }; toy.p %y, %a @b; toy.p %a, %x @c",
        "%k = toy.q %x, %x; toy.p %k, %x @b; toy.p %x, %x @c",
    )


def test_casts_do_not_pair_by_their_count():
    regions = "%a = toy.r {; toy.y %y : i1; }; %b = toy.p %y; %c = toy.r {; toy.y %b : TYPE; }"
    check(f"{regions}; toy.p %c @e; toy.p %a @f", f"{regions.replace('TYPE', 'i8')}; toy.p %a @f; toy.p %c @e")


def test_a_terminator_is_paired_with_its_op_though_it_changed():
    kept = "%d = toy.r {{ @d; toy.y %x, {} @D; }}; %f = toy.r {{; toy.y %d : i1; }}"
    check("%a = toy.r { @; toy.y %x, %x : i1 @; }; " + kept.format("%a : i1"), kept.format("%x : i8"))


def test_the_op_that_an_undone_pair_leaves_over_finds_its_partner():
    check("toy.q %y, %y; toy.p %x, %y @b; toy.p %x, %x @c", "toy.q %x, %y; toy.p %x, %x @c; toy.p %y, %y @b")


def test_users_pair_what_looks_alike_before_what_only_shares_a_name():
    check(
        "%b = toy.p @b; %c = toy.p @c; %d = toy.p %b, %b @d; toy.r {; toy.y %d; }",
        "%b = toy.p @b; %c = toy.p @c; %k = toy.p %b @; %d = toy.p %k, %k @d; toy.r {; toy.y %d; }",
    )


def test_one_shared_operand_wins_over_order():
    check(
        "%k = toy.k; %0 = toy.p; toy.m %0, %k @a",
        "%k = toy.k; %0 = toy.q; toy.m %0, %0 @; toy.m %k, %0 @; toy.m %0, %k @a",
    )


def test_further_results_follow_an_op_without_regions():
    diff = check("%a, %b = toy.two 1; toy.u %b; toy.v %a", "%a, %b = toy.two 2; toy.u %b; toy.v %b")
    assert diff.rewired == {3: {0}}
    diff = check("%a, %b, %c = toy.three; toy.u %b", "%a, %b, %c = toy.three; toy.u %c")
    assert diff.rewired == {2: {0}}


def test_a_blank_line_goes_with_the_line_above_it():
    check_texts("toy.a\n  @a\ntoy.b\n  @\ntoy.c\n", "toy.a\n  @a\ntoy.c\n")


def test_further_results_and_arguments_follow_their_op():
    body = "%a, %b = toy.two; toy.r {; ^bb0(%p: i1, %q: i1):; toy.u %b, %q : TYPE; toy.v %p; }"
    diff = check(body, body.replace("TYPE", "i8"))
    assert (diff.counts, diff.rewired) == ((1, 0, 1, 0), {})


def test_dropping_an_argument_rewires_no_user_of_the_others():
    before = function("toy.u %y", "toy.v %z", arguments="%x: i1, %y: i1, %z: i1")
    after = function("toy.u %x", "toy.v %y", arguments="%x: i1, %y: i1")
    assert check_texts(before, after).counts == (0, 0, 1, 0)
    assert check_texts(before, after.replace("func.func", "llvm.func")).rewired == {}


def test_long_sequences_are_aligned_across_windows():
    before = list(range(12_000))
    after = [*range(-900, 0), *before[:5000], *before[5100:]]
    assert [before[index] for index, _ in align(before, after)] == after[900:]
    assert all(before[i] == after[j] for i, j in align(before, after))


def test_the_longest_rising_subsequence():
    assert longest_rising([5, 6, 1, 2, 9, 3, 4, 0]) == [2, 3, 5, 6]


def test_a_renamed_function_is_known_by_what_it_returns():
    def program(*names):
        return module(*(f"toy.fn @{name} {{  @{tag}\n  toy.{tag}\n  toy.return {tag}\n}}" for name, tag in names))

    check_texts(program(("one", "a"), ("two", "b")), program(("first", "a"), ("second", "b")))


def test_a_wrapper_that_takes_over_a_name_does_not_take_the_terminator_of_the_body():
    def program(*functions):
        return module(*("toy.fn @{}(%x: i32) {{\n  {}\n}}".format(name, "\n  ".join(ops)) for name, ops in functions))

    body = ["%0 = toy.square %x : i32", "toy.return %0 : i32  @a"]
    wrapper = ["%0 = toy.call @inner(%x) : i64", "toy.return %0 : i64  @"]
    check_texts(program(("f", body)), program(("f", wrapper), ("inner", body)))
