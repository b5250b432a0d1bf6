import subprocess

import pytest

from tests.helpers import SAMPLES

pytestmark = pytest.mark.compilers

LOWER = "--pass-pipeline=builtin.module(torchdynamo-export-to-torch-backend-pipeline,torch-backend-to-linalg-on-tensors-backend-pipeline)"  # noqa: E501


def test_history_of_the_failing_op_leads_to_the_softmax(irstep):
    command = ["torch-mlir-opt", SAMPLES / "inputs/failed.mlir", LOWER, "--mlir-print-ir-after-all"]
    log = subprocess.run(command, capture_output=True).stderr
    step = irstep.json("why", "-", stdin=log)["failures"][0]["step"]
    lines = irstep.json("show", "-", step, stdin=log)["text"].split("\n")
    line = next(number for number, text in enumerate(lines, 1) if "torch.aten.max.dim" in text)
    events = irstep.json("history", "-", step, line, stdin=log)["events"]
    assert [(each["kind"], each["op"]) for each in events] == [
        ("present", "torch.aten.softmax.int"),
        ("created", "torch.aten.max.dim"),
    ]
    assert events[1]["pass"] == "DecomposeComplexOps"
