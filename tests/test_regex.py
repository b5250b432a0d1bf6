"""Patterns that are compiled when first used."""

import pickle
import pkgutil
import re
from importlib import import_module

import pytest

import irstep
from irstep.regex import compile_all, regex


def test_it_matches_as_a_compiled_pattern_does():
    lines = regex(rb"^(\w+):", re.M)
    assert lines.findall(b"a: 1\nb: 2") == [b"a", b"b"]
    assert lines.search(b"a: 1\nb: 2", 1).span() == (5, 7)
    assert (lines.pattern, lines.groups) == (rb"^(\w+):", 1)


def test_every_pattern_of_the_package_compiles_and_a_broken_one_would_show():
    for module in pkgutil.walk_packages(irstep.__path__, "irstep."):
        if module.name != "irstep.__main__":
            import_module(module.name)
    compile_all()
    broken = regex("(")
    with pytest.raises(re.error) as raised:
        compile_all()
    assert raised.value.pattern == broken.pattern


def test_it_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(regex("a+", re.I))).findall("Aa b") == ["Aa"]
