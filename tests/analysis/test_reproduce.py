import pytest

from irstep.analysis.replay import recorded_executions
from irstep.analysis.reproduce import reproduce
from irstep.errors import IrstepError
from tests.helpers import LOGS, dump, function, raw, read


def pipeline(*stages):
    return read("".join(dump(name, function(*lines)) for name, *lines in stages))


def test_an_action_log_gives_the_attempts_of_each_step():
    log = read(raw("torch-actions"))
    attempts = recorded_executions(log, LOGS / "torch-actions.actions")[1].attempts
    assert ("DecomposeAtenSoftmaxIntOp", "torch.aten.softmax.int") in [
        (a.pattern.rpartition("::")[2], a.op) for a in attempts
    ]


def test_a_reproducer_has_the_blobs_that_the_function_dump_lacks():
    log = read(raw("forward"))
    text, pipeline, warnings, _ = reproduce(log, log.step(5))
    assert text.count(b': "0x04') == 3 and not warnings
    assert pipeline == "builtin.module(func.func(torch-decompose-complex-ops))"


def test_a_reproducer_has_the_functions_that_are_called_and_no_others():
    log = read(raw("22-scope"))
    text = reproduce(log, log.step(4)).text
    assert b"func.func private @twice" in text and b"@spread" not in text


def test_a_reproducer_says_what_it_lacks():
    weights = function("%0 = toy.const dense_resource<w>", "call @g()")
    log = read(dump("A", weights) + dump("B", weights))
    assert [word in " ".join(reproduce(log, log.step(2)).warnings) for word in ("blobs", "@g")] == [True, True]
    with pytest.raises(IrstepError, match="--mlir-print-ir-before-all"):
        reproduce(log, log.step(1))
