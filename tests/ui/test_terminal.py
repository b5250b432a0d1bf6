"""The program on a real pseudo-terminal."""

import os
import re
import signal
from pathlib import Path

import pytest

from tests.helpers import FORWARD, LOGS, constant, dump, eventually
from tests.pseudo_terminal import Terminal

LEFT_THE_SCREEN = b"\x1b[?1049l"


def processes_naming(word):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [int(path.parent.name)] * (word.encode() in path.read_bytes())
        except OSError:
            continue
    return found


@pytest.fixture
def compiler(tmp_path):
    """Prints a dump for each line of a pipe, then a flood, and only then writes its output."""
    os.mkfifo(tmp_path / "go")
    os.mkfifo(tmp_path / "go_on")
    (tmp_path / "first").write_text(dump("Alpha", constant(101)) + dump("Beta", constant(202)))
    (tmp_path / "second").write_text(dump("Gamma", constant(303)))
    script = "cat first; read <go; cat second; read <go_on; head -c 20000000 /dev/zero && echo whole > out"
    return f"cd {tmp_path}; bash -ec '{script}'"


def test_keys_work_on_a_pipe_and_quitting_lets_the_compiler_finish(tmp_path, compiler):
    (scratch := tmp_path / "scratch").mkdir()
    with Terminal(
        f"{compiler} | {{ irstep - 2>/dev/null; echo status=$?; }}; sleep 60", TMPDIR=str(scratch)
    ) as terminal:
        terminal.shows("Beta", "constant 202", "live")
        terminal.send("G")
        (tmp_path / "go").write_text("\n")
        terminal.shows("constant 303", gone="constant 101")
        terminal.send(":w saved.log\r")
        terminal.shows("wrote")
        terminal.send("q")
        terminal.shows("the compiler runs on", "status=0")
        (tmp_path / "go_on").write_text("\n")
        eventually(lambda: (tmp_path / "out").exists() and (tmp_path / "out").read_text() == "whole\n")
    assert (tmp_path / "saved.log").read_text().count("IR Dump") == 3
    assert LEFT_THE_SCREEN in terminal.output and not list(scratch.iterdir())


def test_a_compiler_that_prints_forever_stops_being_recorded():
    with Terminal(f"(cat {FORWARD}; yes) | irstep - --max-size 2M") as terminal:
        terminal.shows("recording stopped at the limit of 2 MiB", "DecomposeComplexOps")


@pytest.mark.parametrize("how", ["ctrl-c", "terminate", "hang up"])
def test_however_it_ends_no_process_is_left(tmp_path, how):
    (log := tmp_path / "unique.log").write_bytes(FORWARD.read_bytes())
    with Terminal(f"exec irstep {log}") as terminal:
        terminal.shows("after DecomposeComplexOps")
        if how == "hang up":
            terminal.hang_up()
        else:
            terminal.send("\x03") if how == "ctrl-c" else os.kill(terminal.pid, signal.SIGTERM)
            eventually(lambda: terminal.read(0.05) is not None and LEFT_THE_SCREEN in terminal.output)
        eventually(lambda: not processes_naming(str(log)))


def test_a_dump_folder_is_followed(tmp_path):
    with Terminal(f"irstep {tmp_path}") as terminal:
        terminal.shows("Waiting")
        for path in sorted((LOGS / "22-tree").rglob("func_func_caller/0_*")):
            target = tmp_path / path.relative_to(LOGS / "22-tree")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(path.read_bytes())
        terminal.shows("2 steps, 1 changed", "arith.muli")


def test_the_editor_gets_the_ir_and_the_app_comes_back(tmp_path):
    with Terminal(f"irstep {FORWARD}", VISUAL="", EDITOR=f"cp -t {tmp_path}") as terminal:
        terminal.shows("after DecomposeComplexOps")
        terminal.send(" e")
        eventually(lambda: terminal.read(0.05) is not None and terminal.output.count(b"\x1b[?1049h") == 2)
        terminal.send("J")
        terminal.shows("after ConvertTorchToLinalg")
    assert "torch.aten.exp" in (tmp_path / "5-after.mlir").read_text()


@pytest.fixture
def fake_opt(tmp_path):
    script = tmp_path / "fake-opt"
    script.write_text(
        '#!/bin/sh\n[ "$1" = --help-hidden ] && exec echo "  --mlir-print-ir-after-all"\n'
        'cat "$1" >&2; echo the result; [ -e "$1.hang" ] && tail -f "$1.hang"; exit 3\n'
    )
    script.chmod(0o755)
    (tmp_path / "model").write_text(
        dump("Alpha", constant(101)) + dump("Beta", constant(202)) + dump("Gamma", constant(303))
    )
    return f"{script} {tmp_path}/model"


def test_run_reruns_on_a_change_keeps_the_cursor_and_compares(tmp_path, fake_opt):
    with Terminal(f"irstep run --watch -- {fake_opt}") as terminal:
        terminal.shows("exit status 3", "after Beta")
        terminal.send("J:stdout\r")
        terminal.shows("after Gamma", "the result")
        (tmp_path / "model").write_text((tmp_path / "model").read_text().replace("303", "404"))
        terminal.shows("after Gamma", "constant 404")
        terminal.send(" C")
        terminal.shows("previous run", "constant 303", "constant 404", "First to diverge: Gamma")


def test_quitting_stops_a_compiler_that_irstep_started(tmp_path, fake_opt):
    (tmp_path / "model.hang").touch()
    with Terminal(f"irstep run -- {fake_opt}; echo status=$?; sleep 60") as terminal:
        terminal.shows("after Beta", "live")
        terminal.send("q")
        terminal.shows("status=0", gone="runs on")
        eventually(lambda: not processes_naming(f"{tmp_path}/model.hang"))


def test_no_color_sends_no_colour_to_the_terminal():
    with Terminal(f"irstep {FORWARD}", NO_COLOR="1") as terminal:
        terminal.shows("after DecomposeComplexOps")
    assert not re.search(rb"\x1b\[(?:\d+;)*(?:[349][0-8]|10[0-7])(?:;\d+)*m", terminal.output)


@pytest.mark.parametrize("command", [f"irstep {FORWARD}", f"tail -n +1 -f {FORWARD} | irstep -"], ids=["file", "pipe"])
def test_ctrl_z_suspends_and_fg_resumes(command):
    with Terminal("PS1=ready: exec bash --norc --noprofile +o history") as terminal:
        terminal.shows("ready:")
        terminal.send(f"{command}\r")
        terminal.shows("after DecomposeComplexOps", "25 steps")
        terminal.send("\x1a")
        terminal.prints("Stopped", seconds=60)
        terminal.send("fg\r")
        eventually(lambda: terminal.read(0.05) is not None and terminal.output.count(b"\x1b[?1049h") == 2)
        terminal.send("J")
        terminal.shows("after ConvertTorchToLinalg")


def test_ctrl_z_does_not_hang_where_no_shell_could_resume():
    with Terminal(f"exec irstep {FORWARD}") as terminal:
        terminal.shows("after DecomposeComplexOps")
        terminal.send("\x1a")
        eventually(lambda: terminal.read(0.05) is not None and terminal.output.count(b"\x1b[?1049h") == 2)
        terminal.send("J")
        terminal.shows("after ConvertTorchToLinalg")


def test_a_killed_app_takes_the_compiler_with_it(tmp_path, fake_opt):
    (tmp_path / "model.hang").touch()
    with Terminal(f"exec irstep run -- {fake_opt}") as terminal:
        terminal.shows("after Beta", "live")
        eventually(lambda: processes_naming(f"{tmp_path}/model.hang"))
        os.kill(terminal.pid, signal.SIGKILL)
        eventually(lambda: not processes_naming(f"{tmp_path}/model"))


@pytest.mark.parametrize(
    ("reading", "notice"),
    [("cat", "standard input was empty"), ("timeout 600 cat /dev/tty", "cannot use /dev/tty")],
)
def test_a_compiler_that_reads_the_terminal_does_not_hang(tmp_path, fake_opt, reading, notice):
    script = tmp_path / "fake-opt"
    script.write_text(script.read_text().replace("echo the result", reading))
    with Terminal(f"irstep run -- {fake_opt}") as terminal:
        terminal.shows("exit status 3", notice)
