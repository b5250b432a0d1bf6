"""The change must be on the screen without a key."""

import pytest

from tests.helpers import FAILED, FORWARD, constant, dump, function

OPTIONS = ", ".join(f"option_{number} = true" for number in range(40))


def changed_at_the_end(before, after):
    return "".join(
        dump(name, function(f"%0 = toy.op {{{OPTIONS}}} {end} : i32")) for name, end in (("A", before), ("B", after))
    )


@pytest.mark.parametrize("size", [(80, 24), (120, 35), (200, 50)])
async def test_a_change_at_the_end_of_a_long_line_is_shown(opened, size):
    async with opened(changed_at_the_end(101, 202), size=size) as user:
        await user.sees("%0 = toy.op \u2026", "101 : i32", "202 : i32")
        assert "\u00bb" not in user.screen


async def test_what_was_left_out_is_reached_by_the_cursor_and_copied(opened):
    async with opened(changed_at_the_end(101, 202)) as user:
        await user.types("tab", "/option_20")
        await user.sees("option_20 = true")
        await user.types("/202")
        await user.sees("%0 = toy.op \u2026", "202 : i32", gone="option_20")
        await user.types("y")
        assert OPTIONS in user.app.clipboard


async def test_a_click_on_a_shortened_line_hits_the_word_that_is_shown(opened):
    async with opened(changed_at_the_end(101, 202)) as user:
        await user.sees("202 : i32")
        y, text = next((y, text) for y, text in enumerate(user.screen.splitlines()) if "202 : i32" in text)
        await user.pilot.click(offset=(text.index("202 : i32"), y))
        assert user.ir.word_at_or_after_cursor()[0] == "202"


async def test_changes_too_long_for_a_line_wrap_and_then_say_that_there_is_more(opened):
    async with opened(changed_at_the_end(1, "[" + "7, " * 30 + "888]")) as user:
        await user.sees("88]")
    async with opened(changed_at_the_end(1, "[" + "7, " * 300 + "888]")) as user:
        await user.sees("\u00bb", gone="88]")


async def test_a_line_beside_hatching_takes_its_room(opened):
    added = "toy.added " + "word " * 16 + "END"
    async with opened(dump("A", function("toy.a")) + dump("B", function("toy.a", added))) as user:
        await user.sees(added)
        assert user.ir.is_split


async def test_a_short_drawer_takes_only_the_rows_that_it_needs(opened):
    async with opened(FORWARD, size=(80, 24)) as user:
        await user.types("space", "w")
        await user.sees("Why", "after DecomposeComplexOps")
        assert user.drawer.size.height <= 4
    async with opened(FAILED, size=(80, 24)) as user:
        await user.types("space", "w")
        await user.waits(lambda: user.drawer.size.height == 22)


async def test_a_long_title_is_cut_visibly_before_its_counter(opened):
    async with opened(dump("A", constant(1)) + dump("B", constant(2))) as user:
        await user.types(":filter " + "b " * 30)
        await user.sees("\u2026 2/2")


@pytest.mark.parametrize("ends", [("101", "101 fast"), ("101 fast", "101")])
async def test_the_side_that_lacks_an_insertion_is_shortened_to_the_same_spot(opened, ends):
    async with opened(changed_at_the_end(*ends)) as user:
        await user.sees("101 fast : i32", "101 : i32")
