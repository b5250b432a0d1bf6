import doctest

from tests.helpers import ROOT


def test_the_examples_of_the_manual(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, attempted = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)
    assert attempted > 10
    assert not failed
