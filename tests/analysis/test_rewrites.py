from irstep.analysis.patterns import trace_of
from irstep.analysis.rewrites import fate_of, rewrite_sides, rewrite_view
from tests.helpers import RULE, dump, function, greedy_block, raw, read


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


def views(log, name):
    """Each dumped rewrite of the first such step, with its view."""
    step = next(step for step in log.steps if step.name == name)
    visits = [node for root in trace_of(log, step) for node, _ in root.walk() if node.kind == "operation"]
    dumped = [(visit, node) for visit in visits for node in (visit, *visit.children) if node.dump_line]
    lines = sorted(node.dump_line for _, node in dumped)
    for visit, node in dumped:
        yield (
            node,
            rewrite_view(log, step, visit.line, node.dump_line, [each for each in lines if each < node.dump_line]),
        )


def test_a_conversion_added_behind_another_leaves_that_one_as_it_was():
    [(_, view)] = views(read(raw("proof/gram")), "TritonGPUAccelerateMatmul")
    lines = zip(view.sides.after.split(b"\n"), view.sides.diff().after_kinds, strict=False)
    conversions = [(chr(kind), b"nvidia_mma" in line) for line, kind in lines if b"convert_layout" in line]
    assert set(conversions) == {("+", True), ("=", False)}
    assert view.note is None


def test_what_a_pass_did_between_two_dumps_is_not_passed_off_as_the_rewrite():
    first, *later = (view for _, view in views(read(raw("proof/gram")), "TritonGPURemoveLayoutConversions"))
    assert "Not all of this diff" in first.note and "ttg.convert_layout" in first.note
    assert None in {view.note for view in later}


def test_a_pattern_shows_its_own_ops_though_those_nested_in_it_are_dumped_first():
    before = function("%0 = toy.a %x : i32")
    made = function("%0 = toy.b %x : i32", "%1 = toy.d %0 : i32")
    done = function("%0 = toy.c %x : i32", "%1 = toy.d %0 : i32")
    dumped = "// *** IR Dump After Pattern Application ***\n{}\n"
    visit = "Legalizing operation : '{0}'(0x{1}) {{\n* Pattern P : '{0} -> ()' {{\n"
    end = "} -> SUCCESS : pattern applied successfully\n"
    inner = visit.format("toy.b", 2) + "** Insert  : 'toy.c'(0x3)\n" + end + dumped.format(made) + "} -> SUCCESS\n"
    trace = f"{RULE}\n" + visit.format("toy.a", 1) + inner + end + dumped.format(done) + "} -> SUCCESS\n"
    log = read(dump("Lower", before, "Before") + trace + dump("Lower", done))
    outer = next(view for node, view in views(log, "Lower") if node.op == "toy.a")
    assert b"toy.a" in outer.sides.before


def test_a_dead_op_that_went_between_two_dumps_is_noted_though_one_of_its_name_was_inserted():
    found = list(views(read(raw("proof/gram")), "TritonGPURemoveLayoutConversions"))
    shrunk = [
        view
        for node, view in found
        if ("Insert", "ttg.convert_layout") in {event[:2] for event in node.events}
        and view.sides.before.count(b"convert_layout") == view.sides.after.count(b"convert_layout") + 1
    ]
    assert shrunk and all(view.note for view in shrunk)
