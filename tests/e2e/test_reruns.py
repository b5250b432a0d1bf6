import subprocess

import pytest

from irstep.analysis.reproduce import reproduce
from irstep.ir.compare import same_ir
from irstep.ir.units import Unit, find_unit
from irstep.syntax.language import MLIR
from tests.helpers import FAILED, FORWARD, raw, read

pytestmark = pytest.mark.compilers


def gives_the_logged_result(log, step, output):
    logged = log.texts.expanded(step.after)
    found = find_unit(output.rstrip() + b"\n", Unit(*step.op, logged, 0), MLIR)
    return same_ir(found.text, logged, renumbered=True)


def test_every_changed_step_of_a_lowering_reproduces(irstep, tmp_path):
    log = read(raw("forward"))
    changed = [step for step in log.steps if log.status(step) == "changed"]
    for step in changed:
        folder = tmp_path / f"step {step.number}"
        assert irstep.json("repro", FORWARD, step.number, "-o", folder, "--tool", "torch-mlir-opt")["notes"] == []
        output = subprocess.run([folder / "run.sh"], capture_output=True, check=True).stdout
        assert gives_the_logged_result(log, step, output), step.name
        assert output.count(b': "0x04') == 3
    assert len(changed) == 7


def test_steps_deep_inside_iree_reproduce():
    log = read(raw("iree-both"))
    wanted = (
        "LLVMCPUSelectLoweringStrategyPass",
        "FormDispatchRegionsPass",
        "GenericVectorizationPass",
        "ConvertToLLVMPass",
    )
    steps = [step for step in log.steps if step.name in wanted and log.status(step) == "changed"]
    for step in steps:
        text, pipeline, _ = reproduce(log, step)
        done = subprocess.run(["iree-opt", "-", f"--pass-pipeline={pipeline}"], input=text, capture_output=True)
        assert done.returncode == 0, (step.name, pipeline, done.stderr[:300])
        if step.op[0] != "module":
            assert gives_the_logged_result(log, step, done.stdout), step.name
    assert {step.name for step in steps} == set(wanted)


def test_every_split_file_is_valid(irstep, tmp_path):
    files = irstep.json("split", FORWARD, "-o", tmp_path)["files"]
    outputs = [
        subprocess.run(["torch-mlir-opt", each["file"]], capture_output=True, check=True).stdout for each in files
    ]
    assert [output.count(b': "0x04') for output in outputs] == [3] * 25


def test_replay_shows_one_diff_for_each_applied_pattern(irstep):
    answer = irstep.json("replay", FORWARD, 5, "--tool", "torch-mlir-opt")
    applied = [each for each in answer["attempts"] if each["changed"]]
    assert {"torch.aten.linear", "torch.aten.layer_norm", "torch.aten.softmax.int"} <= {
        each["root"] for each in applied
    }
    rewrites = {each["attempt"]: each for each in answer["rewrites"]}
    assert all(rewrites[each["attempt"]]["ops"][each["root"]] == -1 for each in applied)


def test_replay_tells_the_attempts_that_changed_nothing(irstep):
    answer = irstep.json("replay", FAILED, 11, "--tool", "torch-mlir-opt")
    assert {each["changed"] for each in answer["attempts"]} == {True, False}


def test_replay_says_when_it_cannot(irstep):
    assert "conversion" in irstep.json("replay", FORWARD, 12, "--tool", "torch-mlir-opt")["problem"]
    other = raw("forward").replace(b"torch.aten.exp ", b"torch.aten.sin ")
    assert "logged result" in irstep.json("replay", "-", 5, "--tool", "torch-mlir-opt", stdin=other)["problem"]
