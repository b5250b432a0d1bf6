import tomllib

from tests.helpers import ROOT


def test_every_package_is_installed():
    """They are listed by hand, because two of them lie outside irstep/."""
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in (ROOT / "irstep").rglob("__init__.py")}
    assert set(listed) == found | {"irstep.samples", "irstep.themes"}
