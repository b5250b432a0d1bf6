from irstep.analysis.patterns import trace_of
from irstep.analysis.rewrites import fate_of, rewrite_sides
from tests.helpers import greedy_block, raw, read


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
