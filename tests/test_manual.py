"""The manual against the project: its links, the files that it names, and its commands."""

import re

import pytest

from irstep.cli.main import COMMANDS
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"


def test_the_architecture_names_only_files_that_exist():
    files = [path.as_posix() for folder in ("irstep", "tests") for path in (ROOT / folder).rglob("*.py")]
    for name in re.findall(r"`([\w/]+\.py)`", (ROOT / "docs/architecture.md").read_text()):
        assert any(file.endswith(f"/{name}") for file in files), name


def test_every_command_is_described():
    described = set(re.findall(r"^\| `irstep ([a-z]+)", (ROOT / "docs/commands.md").read_text(), re.M))
    assert described == COMMANDS.keys() - {"view"}
