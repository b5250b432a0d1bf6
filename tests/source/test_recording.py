import os
import random
from itertools import pairwise

import pytest

from irstep.errors import IrstepError
from irstep.source import constants
from irstep.source.messages import StartOver
from irstep.source.source import recorded
from tests.helpers import dump, function


def log_with_weights(choose, dumps=10):
    blobs = [choose.randbytes(size).hex().upper() for size in (700, 5000, 20_000)]
    blobs.append(blobs[-1][:-50] + "0" * 50)
    values = ", ".join(str(choose.random()) for _ in range(500))
    text = ""
    for number in range(dumps):
        ops = [f'%{number * 7**index} = arith.constant dense<"0x{blob}"> : i8' for index, blob in enumerate(blobs[1:])]
        ops += [f"%a = arith.constant dense<[{values}]> : f32", '%b = toy.small dense<[1, 2]>, "0x12"']
        text += dump(f"P{number}", function(*ops) + f'\n{{-#\n  blob: "0x{blobs[0]}"\n#-}}\n')
    return text.encode()


def in_chunks(choose, whole):
    cuts = sorted(choose.sample(range(len(whole)), choose.choice([0, 30, 20_000])))
    return [whole[start:end] for start, end in pairwise([0, *cuts, len(whole)])]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(constants, "BLOCK", 4096)


@pytest.mark.parametrize("seed", range(8))
def test_weights_are_stored_once_and_read_back_from_anywhere(seed):
    choose = random.Random(seed)
    whole = log_with_weights(choose)[: -choose.randrange(1, 3000)]
    source = recorded("pipe", lambda _: in_chunks(choose, whole), limit=len(whole) // 8)
    source.record()
    assert b"".join(source.store.original_chunks()) == whole
    for _ in range(200):
        start = choose.randrange(len(whole) + 10)
        end = start + choose.choice([0, 1, 5000, 50_000])
        assert source.store.read(start, end) == whole[start:end]


@pytest.mark.parametrize("limit", [100, 30_000, 65_000])
def test_the_limit_counts_what_is_stored_and_keeps_a_true_beginning(limit):
    whole = log_with_weights(random.Random(0))
    source = recorded("pipe", lambda _: [whole], limit=limit)
    with pytest.raises(IrstepError, match="limit"):
        source.record()
    assert source.store.stored_size() == limit
    assert source.store.read(0, len(whole)) == whole[: source.store.size()]


def test_another_process_reads_a_true_beginning_while_it_grows():
    choose = random.Random(1)
    whole = log_with_weights(choose, dumps=60)
    source = recorded("pipe", lambda _: in_chunks(choose, whole), limit=len(whole))
    if not (pid := os.fork()):
        source.record()
        os._exit(0)
    position = 0
    has_ended = False
    while not has_ended:
        has_ended = os.waitpid(pid, os.WNOHANG)[0] != 0
        text = source.store.read(position, len(whole))
        assert whole.startswith(text, position)
        position += len(text)
    assert position == len(whole)


def test_a_reader_notices_that_another_process_started_over():
    first, second = (log_with_weights(random.Random(seed)) for seed in (1, 2))
    source = recorded("folder", lambda live: [StartOver(), b"x" + second] if live else [first], limit=1 << 30)
    source.record()
    if not (pid := os.fork()):
        for message in source.producer(True):
            source.append(message)
        os._exit(0)
    os.waitpid(pid, 0)
    assert source.store.read(0, 1 << 30) == b"x" + second


def test_a_closed_recording_holds_no_descriptor_and_reads_no_other_file():
    store = recorded("pipe", lambda _: [], limit=100).store
    opened = len(os.listdir("/dev/fd"))
    store.close()
    assert len(os.listdir("/dev/fd")) <= opened - 2
    with open(__file__, "rb"), pytest.raises(OSError, match="Bad file descriptor"):
        store.close()
        store.read(0, 10)
