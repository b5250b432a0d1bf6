import gzip
import os
import signal

import pytest

from irstep.session.session import Session
from tests.helpers import constant, dump, looping_trace, raw

START = dump("Alpha", constant(101)) + dump("Beta", constant(202))


def append(path, text):
    with path.open("a") as file:
        file.write(text)


async def test_an_empty_log_says_what_it_expects_and_waits(opened, tmp_path):
    async with opened("") as user:
        await user.sees("is empty", "--mlir-print-ir-after-all", "Waiting")
        append(tmp_path / "test.log", START)
        await user.sees("constant 202")


async def test_the_lines_of_a_log_with_no_steps_can_be_read(opened):
    async with opened("Only prose here.\n") as user:
        await user.types("space", "l")
        await user.sees("Only prose here.")


async def test_following_starts_with_g_and_stops_on_moving_away(opened, tmp_path):
    async with opened(START) as user:
        await user.types("G")
        append(tmp_path / "test.log", dump("Gamma", constant(303)))
        await user.sees("constant 303", "following")
        await user.types("k")
        append(tmp_path / "test.log", dump("Delta Failed", constant(404)))
        await user.sees("Delta", gone="following")
        assert user.step == 2


async def test_until_a_key_is_pressed_the_cursor_goes_to_a_failure(opened, tmp_path):
    async with opened(START) as user:
        append(tmp_path / "test.log", dump("Gamma Failed", constant(303)))
        await user.sees("after Gamma")


async def test_a_half_written_dump_is_unfinished_and_no_deletion(opened, tmp_path):
    whole = dump("Gamma", constant(202))
    async with opened(START + whole[: whole.index("  return")]) as user:
        await user.types("G")
        await user.sees("1 unfinished", "still being written", "constant 202", gone=" - ")
        append(tmp_path / "test.log", whole[whole.index("  return") :])
        await user.sees("The text is the same", gone="unfinished")


@pytest.mark.parametrize("how", ["truncated", "outgrown", "same size", "replaced"])
async def test_a_rerun_reloads(opened, tmp_path, how):
    path = tmp_path / "test.log"
    texts = {"truncated": dump("Omega", constant(9)), "outgrown": dump("Omega", constant(9)) * 9}
    text = texts.get(how, START.replace("Alpha", "Omega"))
    async with opened(START) as user:
        (tmp_path / "new" if how == "replaced" else path).write_text(text)
        if how == "replaced":
            (tmp_path / "new").replace(path)
        await user.sees("Omega", gone="Alpha")


async def test_a_deleted_log_stays_readable(opened, tmp_path):
    async with opened(START) as user:
        (tmp_path / "test.log").unlink()
        await user.sees("is gone")
        await user.types("k")
        await user.sees("after Alpha")


async def test_a_last_dump_with_no_newline_is_whole_once_the_file_is_quiet(opened):
    async with opened(START.rstrip()) as user:
        await user.sees("2 steps, 1 changed", gone="unfinished")


async def test_a_loop_is_named_while_the_log_grows(opened, tmp_path):
    async with opened(START) as user:
        append(tmp_path / "test.log", looping_trace(30))
        await user.sees("Rewrite loop", "AToB")
        await user.types("G", "enter")
        await user.sees("ran 30 times")
        append(tmp_path / "test.log", looping_trace(30))
        await user.sees("ran 60 times")


async def test_saving_never_overwrites_unasked(opened, tmp_path):
    async with opened(START) as user:
        await user.types(f":w {tmp_path}/copy", f":w {tmp_path}/copy")
        await user.sees("exists")
        await user.types(f":w! {tmp_path}/test.log")
        await user.sees("is an input")
    assert (tmp_path / "copy").read_text() == (tmp_path / "test.log").read_text() == START


async def test_saving_never_overwrites_the_open_archive(opened, tmp_path):
    archive = tmp_path / "test.log.gz"
    archive.write_bytes(gzip.compress(START.encode()))
    async with opened(archive) as user:
        await user.types(f":w! {archive}")
        await user.sees("is an input")
    assert gzip.decompress(archive.read_bytes()).decode() == START


async def test_a_cut_archive_shows_its_steps_and_says_that_it_is_cut(opened, tmp_path):
    archive = tmp_path / "test.log.gz"
    archive.write_bytes(gzip.compress(raw("forward"))[:-200])
    async with opened(archive) as user:
        await user.sees("DecomposeComplexOps")
        assert "cut" in user.screen.splitlines()[0]


async def test_a_killed_indexer_stays_on_the_screen_after_a_key(opened):
    async with opened(START) as user:
        await user.waits_for_everything()
        os.kill(user.app.parts.updates._session._indexer, signal.SIGKILL)
        await user.sees("was killed")
        await user.types("k")
        assert "2 steps" in user.screen.splitlines()[0]
        assert "was killed" in user.screen.splitlines()[0]


async def test_a_loop_is_named_though_the_new_size_is_known_before_the_new_rows(opened, tmp_path, monkeypatch):
    updates = Session.updates

    async def size_first(session):
        earlier = None
        async for update in updates(session):
            if earlier:
                yield earlier._replace(rows=(), scanned=0, size=update.size)
            yield (earlier := update)

    monkeypatch.setattr(Session, "updates", size_first)
    async with opened(START) as user:
        append(tmp_path / "test.log", looping_trace(30))
        await user.sees("Rewrite loop", "AToB")
