import re

import pytest

from irstep.analysis.compare import Comparison
from irstep.analysis.counting import find, overview
from irstep.analysis.history import creators, history
from irstep.analysis.patterns import trace_of
from irstep.analysis.replay import recorded_executions
from irstep.analysis.reproduce import reproduce
from irstep.analysis.rewrites import fate_of, rewrite_sides
from irstep.analysis.timing import figures_of
from irstep.errors import IrstepError
from irstep.ir.aliases import without_locations
from tests.helpers import LOGS, constant, dump, function, greedy_block, keep_only, module, raw, read


def line_of(log, number, text):
    return next(n for n, line in enumerate(log.texts.shown(log.step(number).after).split(b"\n"), 1) if text in line)


def test_history_goes_back_through_what_an_op_replaced_and_on_to_what_it_became():
    log = read(raw("forward"))
    moments = history(log, log.step(5), line_of(log, 5, b"torch.aten.exp"))
    assert [(each.step.number, each.kind, each.op) for each in moments[:3]] == [
        (1, "present", "torch.aten.softmax.int"),
        (5, "created", "torch.aten.exp"),
        (12, "replaced", "torch.aten.exp"),
    ]
    assert moments[1].inferred and any("linalg.generic" in text for text in moments[2].related)


def test_with_locations_a_link_is_not_inferred_and_has_a_position():
    log = read(raw("torch-located"))
    (created,) = (
        each for each in history(log, log.step(5), line_of(log, 5, b"torch.aten.exp")) if each.kind == "created"
    )
    assert not created.inferred and re.fullmatch(r"forward\.mlir:\d+:\d+", created.position)


def test_history_without_locations_ends_at_the_source_op_that_the_locations_name():
    located = read(keep_only(raw("torch-located"), b"After"))
    bare = read(re.sub(rb"(?m)^#loc.*\n", b"", without_locations(keep_only(raw("torch-located"), b"After"))))
    first = {
        re.search(rb":(\d+:\d+)\)", line)[1]: line
        for line in located.texts.shown(located.step(1).after).split(b"\n")[1:-2]
    }
    verdicts = []
    for number, line in enumerate(located.texts.shown(located.step(24).after).split(b"\n"), 1):
        place = re.search(rb"= (?:arith|math)\.(?!constant).*:(\d+:\d+)\)$", line)
        if place and (oldest := history(bare, bare.step(24), number)[0]).kind == "present":
            verdicts.append(oldest.op.encode() in first[place[1]])
    assert len(verdicts) > 15 and all(verdicts)


def test_history_follows_an_op_into_the_function_that_it_was_outlined_to():
    before = module(function("%0 = toy.rare %x, %y", "return %0"))
    after = module(
        function("%0 = call @g(%x, %y)", "return %0"), function("%0 = toy.rare %x, %y", "return %0", name="g")
    )
    log = read(dump("A", before) + dump("Outline", after))
    assert [each.kind for each in history(log, log.step(2), 7)] == ["present", "moved"]


def test_history_names_the_pattern_from_a_trace():
    log = read(raw("traces"))
    step = next(step for step in log.steps if step.name == "ConvertTritonGPUToLLVM")
    moments = history(log, step, line_of(log, step.number, b"llvm.return"))
    assert "ReturnOpConversion" in [each.pattern for each in moments]


def test_the_gutter_names_the_pass_that_made_each_line():
    log = read(raw("forward"))
    makers = {line: step for found in creators(log, log.step(13), 0) for line, step in found.items()}
    assert makers[line_of(log, 13, b"math.exp") - 1] == 12
    assert line_of(log, 13, b"func.func") - 1 not in makers


def test_find_counts_ir_and_not_stray_text():
    log = read(dump("A", constant(1)) + "f64 f64\n" + dump("B", constant("2.0 : f64 //")) + dump("C", constant(3)))
    assert [(each.step.name, each.before, each.after) for each in find(log, "f64")] == [("B", 0, 1), ("C", 1, 0)]


def test_find_sees_through_aliases():
    log = read(raw("forward"))
    assert [each.step.name for each in find(log, "affine_map")] == ["ConvertTorchToLinalg"]


def test_the_overview_shows_a_lowering():
    points = list(overview(read(raw("forward"))))
    assert points[0][1].most_common(1)[0][0] == "torch"
    assert points[-1][1]["torch"] == 0 and points[-1][1]["linalg"] > 10


def pipeline(*stages):
    return read("".join(dump(name, function(*lines)) for name, *lines in stages))


def test_compare_finds_the_first_pass_that_treats_the_same_op_differently():
    good = pipeline(("A", "toy.p %x"), ("B", "toy.p %x {n = 1}"), ("C", "toy.p %x {n = 2}"))
    bad = pipeline(("A", "toy.p %x", "toy.q"), ("B", "toy.p %x {n = 1}", "toy.q"), ("C", "toy.p %x {n = 3}", "toy.q"))
    comparison = Comparison(good, bad)
    assert comparison.inputs()[2].ops == {"toy.q": 1}
    assert comparison.divergence.at.first.name == "C"


def test_compare_blames_a_pass_that_only_one_pipeline_has():
    good = pipeline(("A", "toy.p"), ("C", "toy.p"))
    assert Comparison(good, pipeline(("A", "toy.p"), ("B", "toy.z"), ("C", "toy.z"))).divergence.at.second.name == "B"


@pytest.mark.parametrize("other", ["22-both", "22-threaded", "22-scope", "22-located", "22-changed", "22-before"])
def test_the_same_compile_printed_another_way_does_not_diverge(other):
    comparison = Comparison(read(raw("22-after")), read(raw(other)))
    assert not any(comparison.inputs()[2].counts) and comparison.divergence is None


def test_each_rewrite_has_its_own_diff():
    log = read(raw("traces"))
    step = next(step for step in log.steps if step.name == "ConvertTritonToTritonGPU")
    nodes = [node for root in trace_of(log, step) for node, _ in root.walk() if node.dump_line]
    lines = sorted(node.dump_line for node in nodes)
    for node in nodes:
        sides = rewrite_sides(log, step, node.dump_line, [line for line in lines if line < node.dump_line])
        kinds = sides.diff().after_kinds
        touched = [line for line, kind in zip(sides.after.split(b"\n"), kinds, strict=False) if kind in b"+~"]
        assert any(node.op.encode() in line for line in touched) and len(touched) < len(kinds) / 2
    assert len(nodes) > 4


def test_the_fate_of_an_op_stops_where_its_address_is_reused():
    insert = greedy_block("toy.a", 1, "Make", "Insert  : 'toy.b'(0x20)")
    rewrite = greedy_block("toy.b", 32, "Later", "Erase   : 'toy.b'(0x20)")
    for trace, expected in ((insert + rewrite, "Later"), (insert + insert + rewrite, None)):
        log = read(trace)
        found = fate_of(log, log.step(1), next(trace_of(log, log.step(1))).children[0].events[0])
        assert (found and found[1].name) == expected


@pytest.mark.parametrize("name", ["22-timing", "22-timing-json"])
def test_every_step_gets_its_time(name):
    log = read(raw(name))
    figures = figures_of(log)
    assert len(figures) == len(log.steps)
    assert figures[1].shared and not figures[16].shared


def test_statistics():
    log = read(raw("iree-statistics"))
    assert figures_of(log)[1].statistics["num-cse'd"] == 1


def test_an_action_log_gives_the_attempts_of_each_step():
    log = read(raw("torch-actions"))
    attempts = recorded_executions(log, LOGS / "torch-actions.actions")[1].attempts
    assert ("DecomposeAtenSoftmaxIntOp", "torch.aten.softmax.int") in [
        (a.pattern.rpartition("::")[2], a.op) for a in attempts
    ]


def test_a_reproducer_has_the_blobs_that_the_function_dump_lacks():
    log = read(raw("forward"))
    text, pipeline, warnings = reproduce(log, log.step(5))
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
