from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from irstep.errors import IrstepError
from irstep.log import scanner
from irstep.pipeline.log import Log
from tests.helpers import constant, dump, function, module, raw, read, source_of, statuses
from tests.log.test_wrappers import FORMS

NAMES = ["failed", "22-both", "22-stdout", "22-located", "22-crash", "torch-actions", "opt-changed", "22-split"]


def everything(log):
    sides = [[v and log.texts.shown(v) for v in (step.before, step.after)] for step in log.steps]
    facts = [(s.name, s.line, s.run, s.spans(), s.traced, s.marks("error", "crash", "report")) for s in log.steps]
    return facts, sides, statuses(log)


def read_in_pieces(whole, cuts, pauses):
    log = Log(source_of(whole))
    for start, end in pairwise([0, *cuts, len(whole)]):
        log.feed(whole[start:end])
        if pauses():
            log.settle()
            log.refresh()
            statuses(log)
    log.finish()
    log.refresh()
    return log


@given(st.sampled_from(NAMES), st.sampled_from([None, *FORMS]), st.data())
def test_chunks_and_pauses_do_not_change_the_result(name, form, data):
    whole = FORMS[form](raw(name)) if form else raw(name)
    cuts = sorted(data.draw(st.lists(st.integers(0, len(whole)), max_size=40)))
    log = read_in_pieces(whole, cuts, pauses=lambda: data.draw(st.booleans()))
    assert everything(log) == everything(read(whole))


def test_a_pause_after_every_byte():
    whole = raw("torch-actions")[-3000:] + raw("22-located")[:3000]
    log = read_in_pieces(whole, range(1, len(whole)), pauses=lambda: True)
    assert everything(log) == everything(read(whole))


@pytest.mark.parametrize("name", [*NAMES, "traces", "llc-after", "iree-both"])
def test_every_byte_belongs_to_exactly_one_step(name):
    data = b"a line of preamble\n" + raw(name)
    spans = sorted(span for step in read(data).steps for span in step.spans())
    assert [span.start for span in spans] == [0, *(span.end for span in spans[:-1])]
    assert spans[-1].end == len(data)
    assert all(span.line == data.count(b"\n", 0, span.start) + 1 for span in spans[:: len(spans) // 20 + 1])


def test_a_dump_ends_where_its_op_ends():
    log = read(dump("A", constant(1)).rstrip() + "\n" + module(constant(2)) + dump("B", constant(1)))
    assert log.texts.shown(log.steps[0].after).decode() == constant(1)
    assert statuses(log) == ["unknown", "unchanged"]


def test_aliases_and_blobs_after_the_op_are_part_of_the_dump():
    log = read(raw("torch-located"))
    text = log.texts.shown(log.steps[0].after)
    assert text.startswith(b"#loc") and b"\n}" in text and b"\n#loc" in text[text.rindex(b"\n} loc") :]
    assert text.endswith(b"#-}\n")


@pytest.mark.parametrize(
    "cut", ["func.func @f(%x: i3", "func.func @f() {\n  %0 = arith.con", "func.func @f() {\n  ...\n}\n"]
)
def test_a_cut_off_dump_is_unfinished_and_the_next_step_is_not_compared_with_it(cut):
    log = read(dump("A", constant(1)) + dump("B", cut) + dump("C", constant(2)))
    assert statuses(log) == ["unknown", "unfinished", "unknown"]


def test_a_step_that_is_being_written_stays_listed_as_more_of_it_arrives():
    whole = dump("A", function(*["toy.op"] * 100)).encode()
    log = Log(source_of(whole))
    log.feed(whole[:100])
    log.settle()
    log.feed(whole[100:600])
    log.refresh()
    assert statuses(log) == ["unfinished"]


def test_a_page_of_snippets_that_are_each_cut_off():
    page = "".join(f"Then I saw this:\n{dump(name, constant(1)[:40])}and so on.\n" for name in "ABC")
    assert statuses(read(page)) == ["unfinished"] * 3


def test_a_log_cut_off_at_its_start_and_without_its_last_newline():
    log = read(("  return\n}\n\n" + dump("A", constant(1)) + dump("B", constant(2))).rstrip())
    assert statuses(log) == ["unknown", "changed"]


def test_a_header_glued_to_the_text_around_it():
    first, second = dump("A", constant(1)).rstrip(), dump("B", constant(2)).replace("//\n", "// ", 1)
    log = read("    %c0_i" + first + second)
    assert [log.texts.shown(step.after).decode() for step in log.steps] == [constant(1), constant(2)]


def test_logger_lines_inside_a_dump_are_not_ir():
    noisy = function("%0 = arith.constant 1 : i32\n2027-01-01 10:00:00 INFO tick\nx.py:1:1: warning: slow", "return")
    log = read(dump("A", constant(1)) + dump("B", noisy))
    assert statuses(log) == ["unknown", "unchanged"]
    assert len(log.steps[1].marks("warning")) == 1


def test_debug_text_in_the_middle_of_a_line():
    clean = module(constant(1), aliases='#loc = loc("a":1:1)\n')
    torn = clean.replace("#loc = ", "#loc = ImplicitTypeIDRegistry::lookupOrInsert(mlir::X)\n")
    log = read(dump("A", torn))
    assert log.texts.shown(log.steps[0].after).decode() == clean


@pytest.mark.parametrize(
    "line",
    [
        '  cf.assert %0, "error: bad"',
        "Args: opt --verify-error:1",
        "// CHECK: error: x",
        'x = "a.mlir:1:1: error: y"',
        "ValueError: no",
        "0 errors generated",
    ],
)
def test_the_word_error_is_not_an_error(line):
    assert not read(dump("A", constant(1)) + line + "\n").steps[0].marks("error")


def test_a_line_over_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(scanner, "LARGEST_DUMP", 1000)
    with pytest.raises(IrstepError, match="over the limit"):
        read(b"x" * 5000)


@pytest.mark.parametrize("form", [None, "timestamps"])
def test_pauses_inside_a_huge_dump_do_not_read_it_again(monkeypatch, form):
    constants = [f'%{n} = arith.constant dense<"0x{"AB" * (1 << 20)}"> : i8' for n in range(2)]
    whole = dump("A", function(*constants, *["toy.op"] * 30_000)).encode()
    whole = FORMS[form](whole) if form else whole
    looked_at = []
    window = scanner.Window
    monkeypatch.setattr(scanner, "Window", lambda data, ended: looked_at.append(len(data)) or window(data, ended))
    monkeypatch.setattr(scanner, "_CHEAP_TO_READ_AGAIN", 10_000)
    reader = scanner.Scanner()
    found = []
    for start in range(0, len(whole), 4096):
        found += reader.feed(whole[start : start + 4096]) + reader.settle()
    assert [each.body.closed for _, each in found] == [True]
    assert sum(looked_at) < 8 * len(whole)


def test_pauses_inside_a_huge_llvm_module_do_not_read_it_again(monkeypatch):
    functions = "".join(f"define i32 @f{n}() {{\nentry:\n  ret i32 {n}\n}}\n\n" for n in range(20_000))
    whole = f"; *** IR Dump After APass on [module] ***\n; ModuleID = 'm'\n\n{functions}!0 = !{{}}\n".encode()
    looked_at = []
    window = scanner.Window
    monkeypatch.setattr(scanner, "Window", lambda data, ended: looked_at.append(len(data)) or window(data, ended))
    monkeypatch.setattr(scanner, "_CHEAP_TO_READ_AGAIN", 10_000)
    reader = scanner.Scanner()
    cuts = [whole.rindex(b" ret ", 0, end) for end in range(4096, len(whole), 4096)]
    for start, end in pairwise([0, *cuts, len(whole)]):
        assert not reader.feed(whole[start:end]) + reader.settle()
    assert reader.being_written.body.closed
    assert reader.being_written.span.end == len(whole)
    assert sum(looked_at) < 8 * len(whole)
