from irstep.analysis.counting import find, overview
from tests.helpers import constant, dump, raw, read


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
