from irstep.questions.find import Find
from irstep.questions.overview import Overview
from tests.helpers import constant, dump, raw, read


def test_find_counts_ir_and_not_stray_text():
    log = read(dump("A", constant(1)) + "f64 f64\n" + dump("B", constant("2.0 : f64 //")) + dump("C", constant(3)))
    found = Find("f64").answer(log)
    assert [(each.pass_name, each.before, each.after) for each in found] == [("B", 0, 1), ("C", 1, 0)]


def test_find_sees_through_aliases():
    assert [each.pass_name for each in Find("affine_map").answer(read(raw("forward")))] == ["ConvertTorchToLinalg"]


def test_find_says_when_nothing_matches():
    lines = Find("no such text").lines_as_found(read(raw("forward")))
    assert [each.text for each in lines] == ["No dump has a match."]


def test_the_overview_shows_a_lowering():
    first, *_, last = Overview().answer(read(raw("forward")))
    assert first.dialects.most_common(1)[0][0] == "torch"
    assert last.dialects["torch"] == 0
    assert last.dialects["linalg"] > 10
