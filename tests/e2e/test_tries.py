"""Trying passes with real compilers. Each branch must end in what the compiler gives for the same pipeline."""

import os
import re
import resource
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

import irstep as api
from irstep.analysis.tries.branch import read_branch, try_passes
from irstep.analysis.tries.command_line import command_from_input
from irstep.analysis.tries.go_on import with_ir_edited, with_pass_changed
from irstep.analysis.tries.start import start_after
from irstep.errors import IrstepError
from irstep.launch.compiler import Compile
from irstep.pipeline.log import Log
from irstep.pipeline.side import Side
from irstep.rerun.risks import NeedsConsent
from irstep.rerun.tool import Tool
from irstep.source.source import DEFAULT_LIMIT
from tests.helpers import LOGS
from tests.pseudo_terminal import Terminal

pytestmark = pytest.mark.compilers

TOOL = "mlir-opt-22"
SECONDS_TO_TRY_EVERY_PASS = 300
CPU = ["--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu"]


@pytest.fixture(autouse=True)
def in_a_folder_of_inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("calls", "matmul", "schedule"):
        shutil.copy(LOGS / f"inputs/{name}.mlir", tmp_path)


def compiled(words, tool=TOOL):
    return Log.read(Compile([tool, *words.split()], DEFAULT_LIMIT).source)


def changed(log, number, options=None, tool=TOOL):
    return read_branch(log, with_pass_changed(log, log.step(number), options, Tool(tool)))


def arguments(log):
    return [step.header.argument for step in log.steps]


def printed(*words, text=None):
    return subprocess.run([TOOL, *words], input=text, capture_output=True, check=True).stdout


def result_of(log):
    """The last step must be on the module."""
    return printed(text=log.texts.shown(log.steps[-1].after))


@pytest.mark.parametrize("tool", ["mlir-opt-16", "mlir-opt-22", "iree-opt"])
def test_the_selected_execution_is_left_out_and_then_another(tool):
    log = changed(compiled("calls.mlir --cse --symbol-dce --cse --canonicalize", tool), 1, tool=tool)
    assert arguments(log) == ["symbol-dce", "cse", "canonicalize"]
    assert arguments(changed(log, 2, tool=tool)) == ["symbol-dce", "canonicalize"]


def test_a_pass_on_functions_is_left_out_for_each_of_them():
    log = compiled("calls.mlir -p builtin.module(symbol-dce,func.func(cse,canonicalize,cse),symbol-dce)")
    branch = changed(log, 6)
    assert arguments(branch) == ["symbol-dce", *["cse", "cse"] * 3, "symbol-dce"]
    assert result_of(branch) == printed("calls.mlir", "--cse")


def test_other_options_hold_for_that_one_pass_and_the_passes_after_a_failure_run_too():
    log = compiled("matmul.mlir --cse --transform-interpreter=entry-point=none --canonicalize")
    assert arguments(changed(log, 2)) == ["cse", "canonicalize"]
    log = compiled("matmul.mlir --one-shot-bufferize --cse")
    wanted = printed("matmul.mlir", "--one-shot-bufferize=bufferize-function-boundaries", "--cse")
    assert result_of(changed(log, 1, "bufferize-function-boundaries")) == wanted


def test_an_edit_to_one_function_leaves_the_others_with_each_pass_once():
    pipeline = "builtin.module(symbol-dce,func.func(canonicalize,cse),symbol-dce)"
    log = compiled(f"calls.mlir -p {pipeline}")
    step = next(step for step in log.steps if step.op[1] == "twice")
    edited = log.texts.shown(step.after).replace(b"arith.addi", b"arith.muli")
    branch = read_branch(log, with_ir_edited(log, step, Side.AFTER, edited, Tool(TOOL)))
    assert [each.name for each in branch.steps[step.number : step.number + 2]] == ["Edit", "CSE"]
    source = Path("calls.mlir").read_bytes().replace(b"arith.addi %same", b"arith.muli %same")
    assert result_of(branch) == printed("-p", pipeline, text=source)
    assert {each.run for each in branch.steps} == {1}


def test_no_command_is_given_for_a_branch_from_between_two_functions():
    log = compiled("calls.mlir -p builtin.module(func.func(cse))")

    def command_after(number):
        branch = read_branch(log, try_passes(start_after(log, number), "symbol-dce", Tool(TOOL)))
        return command_from_input(branch, branch.steps[-1], "calls.mlir", [TOOL], Tool(TOOL))

    assert command_after(3) == f"{TOOL} calls.mlir '--pass-pipeline=builtin.module(func.func(cse),symbol-dce)'"
    with pytest.raises(IrstepError, match="no pipeline"):
        command_after(1)


def test_no_file_of_the_real_compile_is_touched(tmp_path):
    log = compiled(f"calls.mlir --cse --inline -o {tmp_path}/out.mlir --log-actions-to {tmp_path}/actions")
    before = {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in tmp_path.iterdir()}
    assert changed(log, 1).exit_status == 0
    assert {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in tmp_path.iterdir()} == before


def test_an_option_from_the_log_that_names_a_file_needs_consent(tmp_path):
    log = compiled(f"calls.mlir --cse --snapshot-op-locations=filename={tmp_path}/snapshot")
    with pytest.raises(NeedsConsent):
        changed(log, 1)


@pytest.mark.parametrize(
    ("words", "number", "message"),
    [("--inline", 2, "runs this pass itself"), ("--cse --cse --mlir-print-ir-after=cse", 1, "only some passes")],
)
def test_what_cannot_be_left_out_says_why(words, number, message):
    with pytest.raises(IrstepError, match=message):
        changed(compiled(f"calls.mlir {words}"), number)


def test_passes_are_nested_deep_inside_a_dispatch(irstep):
    steps = irstep.json("run", "--log", "log", "--", "iree-compile", "matmul.mlir", "-o", os.devnull, *CPU)["steps"]
    step = next(step for step in steps if step["pass"].startswith("GenericVectorization"))
    passes = "iree-codegen-generic-vectorization,symbol-dce"
    tried = irstep.json("try", "log", step["step"] - 1, passes, "--tool", "iree-compile")["steps"]
    assert [(each["status"], each["run"]) for each in tried] == [("changed", 1), ("unchanged", 1)]
    assert tried[0]["path"] == step["path"] and step["path"].startswith(tried[1]["path"])


def test_a_failing_or_hanging_pass_is_a_failed_step(irstep, tmp_path):
    os.mkfifo("never")
    for passes in ("transform-interpreter", f"snapshot-op-locations{{filename={tmp_path}/never}}"):
        answer = irstep.json("try", "calls.mlir", 0, f"cse,{passes}", "--tool", TOOL, "--timeout", 3)
        assert [step["status"] for step in answer["steps"]] == ["changed", "failed"] and answer["exit_status"]


@pytest.mark.parametrize(
    ("passes", "said"),
    [("convert-scf-to-cff", "convert-scf-to-cf"), ("canonicalize{topdown}", "top-down"), ("gpu.module(cse)", "no op")],
)
def test_a_mistake_gets_its_likely_meaning(irstep, passes, said):
    done = irstep("try", "calls.mlir", 0, passes, "--tool", TOOL)
    assert done.returncode == 1 and said in done.err


def test_a_transform_script_has_a_step_for_each_op_that_changes_the_program(irstep):
    wanted = ["structured.tile_using_for at line 8", "structured.vectorize at line 9", "loop.unroll at line 10"]
    recorded = irstep.json("run", "--", TOOL, "schedule.mlir", "--transform-interpreter")["steps"]
    tried = irstep.json("try", "schedule.mlir", 0, "transform-interpreter", "--tool", TOOL)["steps"]
    for steps in (recorded, tried):
        assert [(step["pass"], step["parent"], step["status"]) for step in steps[1:]] == [
            (name, 1, "changed") for name in wanted
        ]


def test_a_preloaded_script_has_its_steps_too(irstep):
    lines = Path("schedule.mlir").read_text().splitlines(keepends=True)
    Path("payload.mlir").write_text("".join(lines[1:5]))
    Path("script.mlir").write_text("".join([lines[0], *lines[5:]]))
    preload = "--transform-preload-library=transform-library-paths=script.mlir"
    steps = irstep.json("run", "--", TOOL, "payload.mlir", preload, "--transform-interpreter")["steps"]
    assert [step["pass"].split()[-1] for step in steps if step["parent"]] == ["4", "5", "6"]


def test_no_pipeline_that_starts_an_assembler_is_suggested(irstep):
    offered = {each["pass"] for each in irstep.json("suggest", "calls.mlir", 0, "arith.muli", "--tool", TOOL)["passes"]}
    assert "convert-arith-to-llvm" in offered and "gpu-lower-to-nvvm-pipeline" not in offered


def test_the_api_tries_and_suggests_on_an_op_cut_out_of_a_large_function():
    additions = "".join(f"  %v{n + 1} = arith.addf %v{n}, %v{n} : f32\n" for n in range(800))
    Path("large.mlir").write_text(
        f"func.func @f(%v0: f32) -> f32 {{\n{additions}  %r = math.exp %v800 : f32\n  return %r : f32\n}}"
    )
    with api.open("large.mlir") as log:
        suggestion = next(each for each in log.suggest(0, "math.exp", tool=TOOL) if "llvm.intr.exp" in each.ops)
        branch = log.try_passes(0, suggestion.text, tool=TOOL)
        assert "math.exp" not in branch.step(1).after
    with pytest.raises(IrstepError, match="closed"):
        _ = branch.step(1).after


def test_one_key_goes_on_without_a_pass_and_compares():
    with Terminal(f"irstep run -- {TOOL} calls.mlir --inline --cse") as terminal:
        terminal.shows("exit status 0")
        terminal.send(":1\r W")
        terminal.shows("without inline", "Compared")
        terminal.send("[b")
        terminal.shows("Inliner", "+ without inline")


def test_a_plain_file_is_lowered_in_the_app_and_again_when_it_is_saved():
    passes = "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops"
    with Terminal(f"irstep matmul.mlir --tool {TOOL}", columns=250) as terminal:
        terminal.shows("linalg.matmul")
        terminal.send(":try one-shot-b")
        terminal.shows("One-Shot Bufferize")
        terminal.send("\t{bufferize-f\t},convert-linalg-to-loops\r")
        terminal.shows("after ConvertLinalgToLoops")
        terminal.send(" n")
        terminal.shows("convert-scf-to-cf ", gone="working", seconds=SECONDS_TO_TRY_EVERY_PASS)
        terminal.send("/convert-scf-to-cf \r")
        terminal.shows("1 of 1")
        terminal.send("\r")
        terminal.shows("after SCFToControlFlow")
        terminal.send(" y")
        terminal.shows("copied: ")
        command = re.search(r"copied: (.*')", terminal.screen())[1]
        wanted = printed("matmul.mlir", "-p", f"builtin.module({passes},convert-scf-to-cf)")
        assert subprocess.run(command, shell=True, capture_output=True).stdout == wanted
        Path("matmul.mlir").write_text(Path("matmul.mlir").read_text().replace("@f", "@renamed"))
        terminal.shows("after SCFToControlFlow", "@renamed")


def test_the_cursor_stays_on_its_pass_while_more_are_found():
    with Terminal(f"irstep matmul.mlir --tool {TOOL}") as terminal:
        terminal.shows("linalg.matmul")
        terminal.send("\t/matmul\r")
        terminal.shows("1 of 1")
        terminal.send(" n")
        terminal.shows("convert-async-to-llvm")
        terminal.send("/convert-async\r")
        terminal.shows(">convert-async-to-llvm")
        terminal.shows(
            ">convert-async-to-llvm", "one-shot-bufferize{", gone="working", seconds=SECONDS_TO_TRY_EVERY_PASS
        )


def test_an_edit_that_does_not_parse_is_kept_for_the_next_try(tmp_path):
    Path("editor").write_text(
        '#!/bin/sh\ngrep -q broken "$1" && to=subi || to=broken\nsed -i -E "s/arith.(muli|broken)/arith.$to/" "$1"\n'
    )
    Path("editor").chmod(0o755)
    with Terminal(f"irstep run -- {TOOL} calls.mlir --symbol-dce --cse", VISUAL=str(tmp_path / "editor")) as terminal:
        terminal.shows("exit status 0")
        terminal.send(":1\r")
        terminal.shows("after SymbolDCE")
        terminal.send(" e")
        terminal.shows("has your edit still", "arith.broken")
        terminal.send(" e")
        terminal.shows("edited after step 1", "Edit")


def test_a_compile_is_recorded_in_a_process_with_many_open_files():
    """`select` takes no descriptor above 1023."""
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 4096), limits[1]))
    with ExitStack() as files:
        files.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        for _ in range(1024):
            files.enter_context(open(os.devnull))
        assert [step.label for step in compiled("calls.mlir --cse").steps] == ["CSE"]
