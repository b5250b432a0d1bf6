"""A Python script under the hooks, with the toy bindings beside this file."""

import itertools
import os
import select
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from irstep.analysis.why import verdict_on
from irstep.errors import IrstepError
from irstep.launch.brake import Brake
from irstep.launch.compiler import Compile
from irstep.launch.compiler_input import RepeatableInput
from irstep.pipeline.log import Log
from irstep.source.source import DEFAULT_LIMIT
from tests.helpers import eventually

PRELUDE = "import os, sys\nfrom toy._mlir_libs._mlir import Operation, PassManager\n"
WEIGHTS = "'04' * (3 << 20)"


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    monkeypatch.chdir(tmp_path)

    def compile_of(body, limit=DEFAULT_LIMIT):
        return Compile([sys.executable, "-c", PRELUDE + body], limit)

    return compile_of


def names(log):
    return [(step.run, step.name) for step in log.steps]


def stdout_of(compilation):
    return b"".join(compilation.stdout.chunks()).decode()


def let_go_on(brake):
    """To its next pause, or until the script has made the file `ended`."""
    brake.release()
    eventually(lambda: brake.is_paused() or Path("ended").exists())


def test_no_dump_is_lost_though_the_same_paths_come_again(script):
    """As they do for ops with no name, whose counters each start from 0."""
    body = "m = Operation()\nm.counter = iter([0, 1] * 300)\nPassManager(*['add'] * 300).run(m)"
    log = Log.read(script(body).source)
    assert [log.status(step) for step in log.steps] == ["changed"] * 300


@pytest.mark.parametrize("first_pause", [0, 1], ids=["at its folder", "at each file"])
def test_no_dump_is_lost_if_someone_else_lets_the_compiler_go_on(script, monkeypatch, first_pause):
    """As `fg` does after Ctrl-Z. Here the recorder is so slow that it always sees the next pause too."""
    read_causes = Brake.causes
    pauses = itertools.count()

    def late_causes(brake):
        if select.select([brake], [], [], 0)[0] and next(pauses) >= first_pause:
            let_go_on(brake)
        return read_causes(brake)

    monkeypatch.setattr(Brake, "causes", late_causes)
    passes = [*"abcdef", "warn", *"ghijkl"]
    log = Log.read(script(f"PassManager(*{passes}).run(Operation())\nopen('ended', 'w')").source)
    assert [(step.name, log.status(step)) for step in log.steps] == [(name, "changed") for name in passes]
    assert [step.name for step in log.steps if step.marks("warning")] == ["warn"]


def test_a_dump_that_is_both_found_in_a_new_folder_and_announced_is_taken_once(script, monkeypatch):
    watch = Brake.pause_at_each_file_in

    def watch_and_let_go_on(brake, folder):
        watch(brake, folder)
        if folder.name == "f":
            let_go_on(brake)

    monkeypatch.setattr(Brake, "pause_at_each_file_in", watch_and_let_go_on)
    log = Log.read(script("PassManager('a', 'b').run(Operation())\nopen('ended', 'w')").source)
    assert names(log) == [(1, "a"), (1, "b")]


def test_a_message_stands_with_its_pass(script):
    log = Log.read(script("PassManager('add', 'warn', 'add').run(Operation())").source)
    assert [bool(step.marks("warning")) for step in log.steps] == [False, True, False]


def test_one_module_is_one_compile_even_if_the_script_edits_it(script):
    body = """m = Operation()
PassManager('a').run(m)
m.value = 70
PassManager('b').run(m)
PassManager('c').run(Operation())"""
    assert names(Log.read(script(body).source)) == [(1, "a"), (1, "b"), (2, "c")]


def test_a_pass_manager_that_runs_again_prints_each_dump_once(script):
    log = Log.read(script("p = PassManager('a')\np.run(Operation())\np.run(Operation('g'))").source)
    assert names(log) == [(1, "a"), (2, "a")]


def test_the_scripts_own_printing_is_not_doubled(script):
    log = Log.read(script("p = PassManager('a')\np.enable_ir_printing()\np.run(Operation())").source)
    assert names(log) == [(1, "a")]


def test_a_script_that_captures_standard_error_gets_messages_and_no_dumps(script):
    compilation = script("os.dup2(1, 2)\nPassManager('warn').run(Operation())")
    assert names(Log.read(compilation.source)) == [(1, "warn")]
    assert stdout_of(compilation) == "in.mlir:1:1: warning: hm\n"


def test_an_exception_that_the_script_catches_is_in_the_log(script):
    compilation = script("try:\n  PassManager('fail').run(Operation())\nexcept ValueError as e:\n  print(e)")
    log = Log.read(compilation.source)
    assert stdout_of(compilation) == "it failed\n" and log.exit_status == 0
    assert b"ValueError: it failed" in b"".join(log.store.chunks())


def test_a_symbol_too_long_for_a_folder_keeps_its_steps(script):
    assert names(Log.read(script("PassManager('a').run(Operation('f' * 300))").source)) == [(1, "a")]


def test_weights_are_recorded_once_for_all_pieces(script):
    twice = f"m = Operation(weights={WEIGHTS})\nPassManager('a').run(m)\nPassManager('b').run(m)\n" * 2
    log = Log.read(script(twice).source)
    assert len(log.steps) == 4 and all(log.weights(step) for step in log.steps)
    assert 6 << 20 < log.store.size() < 7 << 20


def test_weights_beyond_the_limit_leave_room_for_the_steps(script):
    log = Log.read(script(f"PassManager('a').run(Operation(weights={WEIGHTS}))", limit=1 << 20).source)
    assert len(log.steps) == 1 and not log.weights(log.steps[0])


def test_processes_that_compile_side_by_side_do_not_mix(script):
    body = "children = [os.fork(), os.fork()]\nPassManager(*['add'] * 20).run(Operation(f'f{os.getpid()}'))"
    log = Log.read(script(body).source)
    assert [step.run for step in log.steps] == [run for run in (1, 2, 3, 4) for _ in range(20)]


def test_the_users_sitecustomize_runs_and_ours_is_not_on_their_path(script, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("MINE = 1")
    monkeypatch.setenv("PYTHONPATH", f"{os.environ['PYTHONPATH']}:{tmp_path}")
    compilation = script("import sitecustomize\nprint(sitecustomize.MINE, sys.path)")
    compilation.source.record()
    plain = subprocess.run(compilation.command, capture_output=True, text=True, check=True)
    assert stdout_of(compilation) == plain.stdout


def test_a_long_temporary_path_is_no_obstacle(script, tmp_path, monkeypatch):
    (folder := tmp_path / ("t" * 150)).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    assert names(Log.read(script("PassManager('a').run(Operation())").source)) == [(1, "a")]
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    ("ending", "outcome"), [("", "ok"), ("sys.exit(3)", "failed"), ("os.kill(os.getpid(), 11)", "crashed")]
)
def test_the_log_knows_how_the_command_ended(script, ending, outcome):
    body = f"PassManager('a').run(Operation())\nprint('Killed' * {not ending}, file=sys.stderr)\n{ending}"
    assert verdict_on(Log.read(script(body).source)).outcome == outcome


def test_a_test_runners_status_is_no_second_failure(script):
    body = """try:
    PassManager('fail').run(Operation())
except ValueError:
    PassManager('a').run(Operation('g'))
sys.exit(1)"""
    assert len(verdict_on(Log.read(script(body).source)).failures) == 1


@pytest.mark.parametrize(("flags", "said"), [([], "ran no PassManager"), (["-I"], "No Python loaded")])
def test_the_hook_that_could_not_reach_a_compile_is_named(flags, said):
    compilation = Compile([sys.executable, *flags, "-c", "pass"], DEFAULT_LIMIT)
    compilation.source.record()
    assert said in compilation.findings.advice


def test_a_tool_that_only_the_text_names_is_not_trusted(script):
    compilation = script("print('// irstep: piece 1 starts [/bin/rm]: rm', file=sys.stderr)")
    compilation.source.record()
    assert not compilation.findings.pieces


def test_at_the_limit_the_command_may_clean_up(script):
    body = """import signal
signal.signal(signal.SIGTERM, lambda *_: sys.exit(open('cleaned', 'w')))
while True:
    PassManager('a').run(Operation())"""
    with pytest.raises(IrstepError, match="limit"):
        script(body, limit=10_000).source.record()
    assert Path("cleaned").exists()


def test_triton_gets_its_variables_and_the_users_are_kept(monkeypatch):
    monkeypatch.setenv("MLIR_ENABLE_DUMP", "mine")
    for traces, kinds in ((False, 0), (True, 3)):
        compilation = Compile(["sh", "-c", 'echo "$MLIR_ENABLE_DUMP" $TRITON_LLVM_DEBUG_ONLY'], 1000, traces=traces)
        compilation.source.record()
        dump, *debug_types = stdout_of(compilation).replace(",", " ").split()
        assert (dump, len(debug_types)) == ("mine", kinds)


@pytest.mark.parametrize("kind", ["pipe", "file"])
def test_each_run_gets_the_standard_input_again(tmp_path, kind):
    if kind == "pipe":
        descriptor, writing = os.pipe()
        os.write(writing, b"module {}")
        os.close(writing)
    else:
        (tmp_path / "in").write_bytes(b"module {}")
        descriptor = os.open(tmp_path / "in", os.O_RDONLY)
    first = Compile(["cat"], 1000, RepeatableInput(descriptor))
    for compilation in (first, first.again()):
        compilation.source.record()
        assert stdout_of(compilation) == "module {}"
    os.close(descriptor)


def test_closing_a_run_frees_its_descriptors(script):
    first = script("PassManager('a').run(Operation())")
    open_before = psutil.Process().num_fds()
    second = first.again()
    second.source.record()
    second.close()
    assert psutil.Process().num_fds() <= open_before


def test_a_private_folder_goes_even_if_irstep_is_killed_between_two_runs():
    body = """import os
from irstep.launch.janitor import private_folder
with private_folder() as folder:
    print(folder, flush=True)
    os.kill(os.getpid(), 9)"""
    killed = subprocess.run([sys.executable, "-c", body], capture_output=True, text=True, start_new_session=True)
    folder = Path(killed.stdout.strip())
    eventually(lambda: not folder.exists(), seconds=30)
    assert folder.name.startswith("irstep-") and not folder.exists()
