"""A session with no screen, with real processes that are rerun and killed."""

import asyncio
import os
import signal
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pytest

from irstep.errors import IrstepError
from irstep.launch.compiler import Compile, RepeatableInput
from irstep.session.session import Session
from irstep.session.workspace import Request
from irstep.source.source import DEFAULT_LIMIT, open_source
from tests.helpers import constant, dump, eventually
from tests.ui.test_terminal import processes_naming

HANG = 'timeout 600 tail -f "$1" > /dev/null'
"""`timeout` moves to a process group of its own."""


def children(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def descriptors(pid):
    found = []
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(OSError):
            found.append(os.readlink(link))
    return found


class Running:
    def __init__(self, session):
        self.session = session
        self.indexer = session._indexer
        self.updates = session.updates()

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition(update := await anext(self.updates)):
                pass
        return update

    async def ends(self, generation):
        return await self.until(lambda update: update.generation >= generation and not update.is_open)


@pytest.fixture
def model(tmp_path):
    (tmp_path / "model").write_text(dump("Alpha", constant(101)) + dump("Beta", constant(202)))
    return tmp_path / "model"


@pytest.fixture
def running(tmp_path, model):
    @asynccontextmanager
    async def start(then, *words, watch=False):
        script = tmp_path / "fake-opt"
        script.write_text(
            f'#!/bin/sh\n[ "$1" = --help-hidden ] && exec echo "  --mlir-print-ir-after-all"\ncat "$1" >&2\n{then}\n'
        )
        script.chmod(0o755)
        with open(os.devnull) as nothing:
            stdin = RepeatableInput(nothing.fileno())
        compilation = Compile([str(script), str(model), *map(str, words)], DEFAULT_LIMIT, stdin)
        with Session(Request(compilation.source, compile=compilation, watch=watch)) as session:
            yield Running(session)

    return start


async def test_reruns_leave_no_descriptor_and_no_process_behind(running):
    async with running("") as run:
        counts = []
        for generation in range(1, 9):
            await run.ends(generation)
            counts.append((len(descriptors(run.indexer)), children(run.indexer)))
            run.session.rerun()
        assert counts[2:] == [(counts[1][0], [])] * 6
        with pytest.raises(OSError, match="Bad file"):  # The app does not hold on to the first log either.
            run.session.request.source.store.size()


async def test_an_edit_during_a_compile_reruns_it(running, model, tmp_path):
    (output := tmp_path / "actions").touch()
    async with running(f'echo action >> "$3"; {HANG}', "--log-actions-to", output, watch=True) as run:
        await run.until(lambda update: update.total == 2)
        model.write_text(model.read_text() + dump("Gamma", constant(303)))
        assert (await run.until(lambda update: update.total == 3)).generation == 2


@pytest.mark.parametrize("victim", ["indexer", "recorder"])
async def test_a_killed_helper_is_reported_and_takes_the_compiler_with_it(running, model, victim):
    async with running(HANG) as run:
        await run.until(lambda update: update.total == 2)
        eventually(lambda: processes_naming(f"timeout\0{600}\0tail\0-f\0{model}"))
        os.kill(run.indexer if victim == "indexer" else children(run.indexer)[0], signal.SIGKILL)
        update = await run.ends(1)
        assert "was killed" in update.notice
        assert update.total == 2
        eventually(lambda: not processes_naming(str(model)))
        if victim == "recorder":
            run.session.rerun()
            assert not (await run.until(lambda update: update.generation == 2)).notice
        else:
            with pytest.raises(IrstepError, match="start irstep again"):
                run.session.rerun()
    eventually(lambda: not processes_naming(str(model)))


async def test_a_piped_compiler_can_finish_after_its_recorder_is_killed(model):
    reading, writing = os.pipe()
    script = 'cat "$0"; read -r _; head -c 9000000 /dev/zero'
    compiler = await asyncio.create_subprocess_exec("sh", "-c", script, model, stdin=-1, stdout=writing)
    os.close(writing)
    source = open_source([f"/dev/fd/{reading}"])
    os.close(reading)
    with Session(Request(source)) as session:
        run = Running(session)
        await run.until(lambda update: update.total == 2)
        os.kill(children(run.indexer)[0], signal.SIGKILL)
        assert "the log is incomplete" in (await run.ends(1)).notice
        compiler.stdin.write(b"\n")
        assert await asyncio.wait_for(compiler.wait(), 60) == 0


def own_pid_then_wait(_):
    yield os.getpid()
    signal.pause()


async def test_a_killed_job_says_so_and_the_next_one_works(running):
    async with running("") as run:
        for _ in range(2):
            with pytest.raises(IrstepError, match="was killed"):
                async for pid in run.session.ask(own_pid_then_wait):
                    os.kill(pid, signal.SIGKILL)
