import random

import pytest

from irstep.log.bodies import read_untidy
from irstep.log.scanner import Scanner
from tests.helpers import constant, dump, raw, read
from tests.log.test_scanner import read_in_pieces

PAIRS = [
    (b"[gw0] ", b"[gw1] "),
    (b"12:00:01.5 (Worker pid=7) ", b"12:00:01.5 (Worker pid=71) "),
    (b"[rank0]:", b"[rank1]:"),
    (b"alpha-1  | ", b"beta-1   | "),
    (b"3: ", b"4: "),
    (b"2030-05-01T10:00:00Z [w1] ", b"2030-05-01T10:00:00Z [w2] "),
    (b"[12345] ", b"[12346] "),
    (b"[10:00:01 tid=77] ", b"[10:00:01 tid=78] "),
    (b"(ForkProcess-1) ", b"(ForkProcess-2) "),
]


def prefixed(prefix, log):
    return [prefix + line for line in log.splitlines(keepends=True)]


def dumps_of(log):
    dumps = (each for step in log.steps for each in (step.before_dump, step.after_dump) if each)
    return sorted(dumps, key=lambda each: each.span.start)


def texts_by_writer(log):
    texts = {}
    for each in dumps_of(log):
        texts.setdefault(each.writer, []).append(
            read_untidy(log.store.read(each.text_start, each.text_end), each.header, each.span.wrapper, {})[1]
        )
    return sorted(texts.values())


@pytest.mark.parametrize("names", [("22-after", "22-located"), ("opt-after", "22-generic")])
@pytest.mark.parametrize("prefixes", PAIRS)
def test_interleaved_lines_go_to_their_own_writers(prefixes, names):
    choose = random.Random(1)
    queues = [prefixed(prefix, raw(name)) for prefix, name in zip(prefixes, names, strict=True)]
    mixed = b""
    while any(queues):
        mixed += choose.choice([queue for queue in queues if queue]).pop(0)
    expected = sorted(texts_by_writer(read(raw(name)))[0] for name in names)
    assert texts_by_writer(read(mixed)) == expected
    assert texts_by_writer(read_in_pieces(mixed, range(500, len(mixed), 500), lambda: True)) == expected
    spans = sorted(span for step in read(mixed).steps for span in step.spans())
    assert sum(span.end - span.start for span in spans) == len(mixed)


@pytest.mark.parametrize(
    "prefix",
    [
        lambda number: b"%d: " % number,
        lambda number: b"[%d] " % number,
        lambda number: b"[%d/900] " % (number // 4),
        lambda number: b"I0102 12:00:%02d.000001 %d dump.cc:%d] " % (number // 4, number // 6, number // 6),
        lambda number: b"[INFO] " if number < 6 else b"[DEBUG] ",
    ],
)
def test_times_counters_and_levels_name_no_writer(prefix):
    lines = (dump("A", constant(1)) + dump("B", constant(2))).encode().splitlines(keepends=True)
    log = read(b"".join(prefix(number) + line for number, line in enumerate(lines)))
    assert [each.writer for each in dumps_of(log)] == [b"", b""]


def test_a_writer_that_died_does_not_hold_up_the_others():
    dead = prefixed(b"[gw0] ", dump("A", constant(1)).encode())[:2]
    alive = prefixed(b"[gw1] ", dump("B", constant(1) + "x" * 5000).encode()) * 1000
    whole = b"".join(dead + alive)

    assert len(Scanner().feed(whole)) > 900


def test_the_scanner_says_when_it_waits_for_a_writer():
    scanner = Scanner()
    dead = prefixed(b"[gw0] ", dump("A", constant(1)).encode())[:2]
    scanner.feed(b"".join(dead + prefixed(b"[gw1] ", dump("B", constant(1)).encode())))
    assert scanner.settle() == [] and scanner.is_undecided
    assert len(scanner.finish()) == 2 and not scanner.is_undecided
