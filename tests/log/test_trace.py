import re

import pytest

from irstep.analysis.patterns import describe, summarise, trace_is_torn
from irstep.log.trace import ends_inside_a_block, read_trace
from irstep.report.patterns import table_as_json, table_lines, totals
from tests.helpers import FAILED_CONVERSION, LOGS, RULE, constant, dump, greedy_block, looping_trace, raw, read


def roots(text):
    return list(read_trace([(1, text.encode())]))


@pytest.mark.parametrize("name", ["traces", "triton-3.2"])
def test_no_block_of_a_real_trace_is_lost_or_invented(name):
    log, data = read(raw(name)), raw(name)
    summary = summarise(log, log.steps)
    assert summary.operations == len(re.findall(rb"(?:Processing|Legalizing) operation :", data)) > 100
    assert summary.applied == data.count(b"pattern applied successfully") > 5
    assert sum(tally.tried for tally in summary.tallies.values()) == data.count(b"* Pattern ")
    assert not summary.loops and not summary.torn


def test_a_failed_conversion_nests_and_marks_what_was_rolled_back():
    (root,) = roots(FAILED_CONVERSION)
    assert [(node.name or node.op, node.outcome, undone) for node, undone in root.walk() if node.kind != "fold"] == [
        ("toy.load", "illegal", False),
        ("(anonymous namespace)::FastLoad", "declined", False),
        ("toy::SlowLoad", "rolled back", False),
        ("toy.index", "applied", True),
        ("toy::LowerIndex", "applied", True),
        ("toy.gather", "illegal", True),
    ]
    assert root.children[1].reason == "the address is not aligned"


def test_a_folds_events_follow_its_block():
    log = read(raw("traces"))
    nodes = (node for step in log.steps for gap in step.gaps for node in read_trace(log.texts.unwrapped(gap.span)))
    fold = next(node for node in nodes if node.outcome == "folded" and node.dump_line)
    assert "Erase" in [event.action for event in fold.events]
    assert b"Successful Folding" in raw("traces").split(b"\n")[fold.dump_line - 1]


def test_a_fold_in_place_leaves_its_block_open():
    block = f"{RULE}\nLegalizing operation : 'a.b'(0x1) {{\n  * Fold {{\n}} -> SUCCESS : operation was folded\n{RULE}\n"
    assert [root.outcome for root in roots(block * 2)] == ["folded", "folded"]


def test_the_walk_driver_has_no_braces():
    text = (
        "[walk-rewriter Walk.cpp:1 1] Visiting op: %0 = toy.a %x\n"
        '[pattern-application P.cpp:2 1] Trying to match "Simplify"\n'
        "[pattern-application P.cpp:3 1]  -> matchAndRewrite successful\n"
        "[walk-rewriter Walk.cpp:4 1] \tOp matched and rewritten\n"
        "[walk-rewriter Walk.cpp:1 1] Visiting op: toy.b\n"
    )
    first, second = roots(text)
    assert (first.op, first.outcome, first.children[0].name, first.children[0].outcome) == (
        "toy.a",
        "applied",
        "Simplify",
        "applied",
    )
    assert second.op == "toy.b"


def test_patterns_that_undo_each_other_are_a_loop():
    log = read(looping_trace(50))
    (loop,) = summarise(log, log.steps).loops.values()
    assert (sorted(loop.cycle), loop.rounds) == (["AToB", "BToA"], 50)


def test_one_pattern_on_many_ops_is_no_loop():
    log = read("".join(greedy_block("toy.a", n, "P", f"Modified: 'toy.a'({n + 1:#x})") for n in range(1, 200)))
    assert not summarise(log, log.steps).loops


def test_threads_that_tear_a_trace_are_noticed():
    log = read(raw("traces").replace(b"{\n[greedy", b"{[greedy"))
    assert any(trace_is_torn(log, step) for step in log.steps) and summarise(log, log.steps).torn


def summary_of(text):
    log = read(text)
    return summarise(log, log.steps)


def test_a_real_walk_has_no_unfinished_op_and_counts_its_visits():
    text = (LOGS / "failures/walk.log").read_text()
    visits = roots(text)
    assert len(visits) == text.count("Visiting op") and visits[-1].op == "tt.return"
    assert {node.outcome for node in visits} == {"declined"} and not ends_inside_a_block(text.encode())
    summary = summary_of(text)
    assert [(tally.root, tally.all_tried) for tally in summary.patterns] == [("scf.for", 1)]
    assert totals(summary) == f"0 applied, 1 declined in {len(visits)} operations"
    assert ends_inside_a_block(text.partition(" -> matchAndRewrite")[0].encode())


def test_a_trace_ends_inside_a_block_until_its_outermost_op_closes():
    lines = FAILED_CONVERSION.encode().splitlines(keepends=True)
    open_after = [count for count in range(len(lines) + 1) if ends_inside_a_block(b"".join(lines[:count]))]
    assert open_after == list(range(2, len(lines) - 2))


def test_what_applied_inside_a_pattern_that_was_undone_counts_as_rolled_back():
    answer = table_as_json(summary_of(FAILED_CONVERSION), "pattern")
    rows = [(row["name"], row["applied"], row["rolled_back"], row["reason"]) for row in answer["patterns"]]
    assert rows[:2] == [
        ("(anonymous namespace)::FastLoad", 0, 0, "the address is not aligned"),
        ("toy::LowerIndex", 1, 1, None),
    ]
    assert answer["rolled_back"] == 1
    assert summary_of(looping_trace(2)).rolled_back == 0


def fold(*events):
    block = f"Processing operation : 'toy.a'(0x10) {{\n}} -> success : operation was folded\n{RULE}\n"
    return block + "".join(f"** {event} : 'toy.a'(0x10)\n" for event in events)


def test_a_fold_in_place_can_loop():
    (loop,) = summary_of(fold("Modified") * 9).loops.values()
    assert (loop.cycle, loop.rounds) == (("fold of toy.a",), 9)
    assert not summary_of(fold("Modified") * 7).loops


def test_an_address_that_is_used_again_is_no_loop():
    summary = summary_of(fold("Replace", "Erase") * 20)
    assert summary.folded == 20 and not summary.loops


def test_one_rewrite_in_each_of_many_passes_is_no_loop():
    assert not summary_of((fold("Modified") + dump("A", constant(1))) * 20).loops


def test_the_table_has_rows_for_folds_and_dead_ops():
    dead = "Processing operation : 'toy.b'(0x20) {\n} -> success : operation is trivially dead\n"
    summary = summary_of(fold("Modified") * 3 + dead + greedy_block("toy.c", 48, "P") * 2)
    rows = [line.text.split() for line in table_lines(summary, "applied")][3:]
    assert [(row[0], row[2], row[-1]) for row in rows] == [
        ("3", "(fold)", "toy.a"),
        ("2", "P", "toy.c"),
        ("1", "(dead,", "toy.b"),
    ]
    answer = table_as_json(summary, "applied")
    assert (answer["folds"], answer["dead_ops"], len(answer["patterns"])) == ({"toy.a": 3}, {"toy.b": 1}, 1)


def test_how_each_kind_of_node_is_named():
    unnamed = greedy_block("toy.a", 16, "")
    named = greedy_block("toy.a", 16, "(anonymous namespace)::ns::P")
    gave_up = "The pattern rewrite did not converge after 3 rewrites\n"
    nodes = [roots(unnamed)[0].children[0], roots(named)[0].children[0], roots(gave_up)[0]]
    nodes.append(roots(FAILED_CONVERSION)[0].children[0])
    assert list(map(describe, nodes)) == ["(pattern on toy.a)", "P on toy.a", "the driver", "fold of toy.load"]


def test_a_conversions_fold_counts_once():
    lines = ["Legalizing operation : 'a.b'(0x1) {", "* Fold {", "} -> SUCCESS", "} -> SUCCESS : operation was folded"]
    assert summary_of("\n".join(lines) + "\n").folds == {"a.b": 1}


def test_patterns_on_ops_with_no_address_are_no_loop():
    assert not summary_of('Trying to match "P"\n"P" result 1\n' * 20).loops
