"""irstep as users get it: installed outside the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT
from tests.pseudo_terminal import Terminal

pytestmark = pytest.mark.install
UV = Path(sys.executable).with_name("uv")


def run(*command):
    subprocess.run(command, check=True, capture_output=True)


@pytest.fixture(scope="module")
def origins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    run("git", "clone", ROOT, folder / "clone")
    run(UV, "build", folder / "clone", "--out-dir", folder)  # By way of the source archive, so that is checked too.
    return {"wheel": next(folder.glob("*.whl")), "git": f"git+file://{folder}/clone"}


@pytest.mark.parametrize("installer", ["pip", "uv"])
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_runs_with_its_themes_and_samples(tmp_path, origins, origin, installer):
    run(sys.executable, "-m", "venv", tmp_path)
    installers = {"pip": [tmp_path / "bin/pip", "install"], "uv": [UV, "pip", "install", "--python", tmp_path]}
    run(*installers[installer], origins[origin])
    script = "bin/irstep demo traces > steps && bin/irstep export lib/*/*/irstep/samples/failed.log -o a.html"
    script += " && echo 'func.func @f()' | bin/pygmentize -l mlir -f raw | grep -q Name.Function"
    with Terminal(f"cd {tmp_path}; {script} && bin/irstep demo --theme light") as terminal:
        terminal.shows("after DecomposeComplexOps", "softmax", seconds=60)
        terminal.send(":theme colorblind\r t")
        terminal.shows("dark theme")
