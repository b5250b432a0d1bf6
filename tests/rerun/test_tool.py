import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from irstep.errors import IrstepError
from irstep.rerun.risks import NeedsConsent
from irstep.rerun.tool import Tool, UserTest
from tests.helpers import eventually


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


def test_a_run_has_an_empty_folder_that_is_removed_and_no_input(program):
    result = Tool(program('pwd; ls -A; cat; cat "$1"; echo "$2"; echo kept > out')).run(b"ir\n", "cse", files=["out"])
    folder, *rest = result.stdout.decode().split()
    assert rest == ["input.mlir", "ir", "--pass-pipeline=cse"]
    assert result.files == {"out": b"kept\n"}
    assert not os.path.exists(folder)


@pytest.mark.parametrize(
    ("text", "pipeline"),
    [(b"", "snapshot-op-locations{filename=notes.txt}"), (b"transform.apply_registered_pass", "transform-interpreter")],
)
def test_nothing_is_run_without_consent(program, tmp_path, text, pipeline):
    with pytest.raises(NeedsConsent):
        Tool(program(f"touch {tmp_path}/ran")).run(text, pipeline)
    assert not (tmp_path / "ran").exists()


def test_the_time_limit_ends_the_children_too(program):
    result = Tool(program("sleep 100 & echo $!; wait"), seconds=1).run(b"")
    assert "stopped after 1 s" in result.error
    eventually(lambda: has_ended(result.stdout.decode().strip()), seconds=20)


def test_stop_ends_the_runs_of_other_threads(program, tmp_path):
    tool = Tool(program(f"touch {tmp_path}/started; sleep 100"))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(tool.run, b"")
        eventually((tmp_path / "started").exists, seconds=20)
        tool.stop()
        with pytest.raises(IrstepError, match="stopped"):
            running.result(20)


def test_nothing_is_left_when_irstep_is_killed(program, tmp_path):
    report = tmp_path / "report"
    tool = program(f'sleep 0.5; echo $$ "$PWD" > {report}.part; mv {report}.part {report}; exec sleep 100')
    code = f"from irstep.rerun.tool import Tool; Tool({tool!r}).run(b'')"
    with subprocess.Popen([sys.executable, "-c", code], start_new_session=True) as irstep:
        eventually(report.exists, seconds=20)
        irstep.send_signal(signal.SIGKILL)
    pid, folder = report.read_text().split()
    eventually(lambda: has_ended(pid) and not os.path.exists(folder), seconds=20)


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("echo 'a:1:1: warning: old'; echo 'a:2:1: error: bad op'; echo '  ^'; exit 1", "a:2:1: error: bad op"),
        ("echo 'PLEASE submit a bug report'; kill -s SEGV $$", "it crashed: Segmentation fault"),
        ("echo first; echo last; exit 1", "last"),
        ("exit 3", "exit status 3"),
    ],
)
def test_the_error_is_the_compilers_own(program, body, error):
    with pytest.raises(IrstepError, match=f"toy-opt failed: {error}"):
        Tool(program(f"exec >&2; {body}")).output(b"")


def test_iree_opt_stands_in_for_iree_compile(program):
    program("echo opt", "iree-opt")
    assert Tool(program("echo compile", "iree-compile")).output(b"") == b"opt\n"


@pytest.mark.parametrize("arguments", [[], ["{}"]])
def test_a_users_test_runs_where_they_are(program, arguments):
    result = UserTest([program('pwd -P; cat "$@"'), *arguments]).run(b"ir")
    assert result.stdout.decode().split("\n") == [str(Path.cwd()), "ir"]
