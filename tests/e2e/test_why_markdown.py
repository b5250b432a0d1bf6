import re
import shlex
import subprocess

import pytest

from irstep.rerun.tool import Tool
from tests.analysis.test_bug_report import report
from tests.analysis.why_helpers import recorded

pytestmark = pytest.mark.compilers


def test_a_maintainer_can_run_the_report(tmp_path):
    text = report(recorded("unlowered"), tool=Tool("torch-mlir-opt"))
    blocks = dict(re.findall(r"^```(sh|mlir)\n(.*?)^```", text, flags=re.M | re.S))
    assert "reduced from" in text and "LLVM version" in text and blocks["mlir"].count("\n") < 10
    (tmp_path / "input.mlir").write_text(blocks["mlir"])
    run = subprocess.run(shlex.split(blocks["sh"]), cwd=tmp_path, capture_output=True, text=True)
    assert "failed to legalize operation 'torch.constant.int'" in run.stderr
