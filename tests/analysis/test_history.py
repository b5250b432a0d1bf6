import re

from irstep.analysis.history import creators, history
from irstep.ir.aliases import without_locations
from tests.helpers import dump, function, keep_only, module, raw, read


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
