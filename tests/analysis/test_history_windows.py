"""History looks only at the layers near its op, and must say what it says when it looks at them all."""

import lzma
import random
import re

import pytest

from irstep.analysis.history import follow, windows
from irstep.analysis.history.life import history
from tests.helpers import LOGS, dump, function, read


@pytest.fixture
def sizes(monkeypatch):
    """For each diff, the share of the function's lines that it looked at."""
    found = []

    def noting(near, far, ops):
        cut = windows.windows(near, far, ops)
        found.append(len(cut[0].lines) / len(near.lines))
        return cut

    monkeypatch.setattr(windows, "_FEWEST_LINES", 0)
    monkeypatch.setattr(follow, "windows", noting)
    windows._layers.cache_clear()
    return found


def same_as_in_full(log, step, line):
    narrow = history(log, log.step(step), line)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(follow, "windows", lambda near, far, _: (near, far))
        return narrow == history(log, log.step(step), line)


@pytest.mark.parametrize("seed", range(3))
def test_an_op_of_a_real_model_has_the_history_that_the_whole_diffs_give(sizes, seed):
    log = read(lzma.decompress((LOGS / "history/layers.log.xz").read_bytes()))
    lines = log.texts.shown(log.step(3).after, blobs=False).split(b"\n")
    ops = [number for number, line in enumerate(lines, 1) if b"= linalg." in line]
    assert same_as_in_full(log, 3, random.Random(seed).choice(ops))
    assert max(sizes) < 0.8


def chain(name, layers=30, returned=None, location=""):
    """Each layer reads the one above."""
    lines = ["%0 = toy.start %x"]
    for index in range(0, 2 * layers, 2):
        lines += [f"%{index + 1} = {name} %{index}{location}", f"%{index + 2} = toy.add %{index + 1}, %y{location}"]
    return function(*lines, f"return {returned or f'%{2 * layers}'}")


def one_step(before, after):
    return read(dump("P", before, "Before") + dump("P", after))


@pytest.mark.parametrize("line", [2, 5, 9, 31, 55, 61, 63])
def test_layers_that_nothing_tells_apart_stay_in_step(sizes, line):
    assert same_as_in_full(one_step(chain("old.exp"), chain("new.exp")), 1, line)
    assert (sizes[0] < 1) == (3 < line < 63)


def test_a_function_that_returns_a_value_of_a_far_layer_is_read_whole(sizes):
    log = one_step(chain("old.exp", returned="%60, %10"), chain("new.exp", returned="%60, %10"))
    assert same_as_in_full(log, 1, 41)
    assert sizes == [1]


def test_a_location_that_a_far_layer_shares_proves_nothing(sizes):
    def located(name):
        numbers = iter([*range(59), 30])
        return re.sub("LINE", lambda _: str(next(numbers)), chain(name, location=' loc("m":LINE:1)'))

    assert same_as_in_full(one_step(located("old.exp"), located("new.exp")), 1, 33)
    assert sizes == [1]


def test_sides_with_different_numbers_of_layers_are_read_whole(sizes):
    assert same_as_in_full(one_step(chain("old.exp"), chain("new.exp", layers=24)), 1, 21)
    assert sizes == [1]
