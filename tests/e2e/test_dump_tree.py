"""The folder that a real compiler writes for --mlir-print-ir-tree-dir, against its log of the same compile."""

import subprocess
from collections import Counter

import pytest

import irstep
from benchmarks.logs import IREE
from benchmarks.models import residual_network

pytestmark = pytest.mark.compilers


def changes_in(path):
    with irstep.open(path) as log:
        return Counter((step.run, step.name) for step in log.steps if step.status == "changed")


def test_irees_initializers_share_a_folder_and_are_still_one_compile(tmp_path):
    model = residual_network(1).encode()
    command = [*IREE, "--mlir-disable-threading"]
    subprocess.run([*command, f"--mlir-print-ir-tree-dir={tmp_path / 'tree'}"], input=model, check=True)
    with open(tmp_path / "log", "wb") as log:
        subprocess.run(command, input=model, stderr=log, check=True)
    assert list((tmp_path / "tree").glob("*/util_initializer_no-symbol-name"))
    assert changes_in(tmp_path / "tree") == changes_in(tmp_path / "log") != {}
