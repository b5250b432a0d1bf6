import bz2
import gzip
import lzma
import os
import resource
import shutil
import threading
import zlib

import pytest
from xopen import xopen, zstd

from irstep.pipeline.log import Log
from irstep.source.source import open_source
from tests.helpers import FORWARD, LOGS, constant, module, outline, raw, read, statuses


def opened(*paths):
    return Log.read(open_source([str(path) for path in paths]))


@pytest.mark.parametrize("suffix", ["gz", "xz", "bz2", "zst"])
def test_archives(tmp_path, suffix):
    with xopen(tmp_path / f"a.log.{suffix}", "wb", threads=0) as archive:
        archive.write(raw("failed"))
    assert outline(opened(tmp_path / f"a.log.{suffix}")) == outline(read(raw("failed")))


DECOMPRESSORS = {
    "gz": lambda: zlib.decompressobj(wbits=31),
    "xz": lzma.LZMADecompressor,
    "bz2": bz2.BZ2Decompressor,
    "zst": zstd.ZstdDecompressor,
}


@pytest.mark.parametrize("share", [0.3, 0.7, 0.999])
@pytest.mark.parametrize("suffix", DECOMPRESSORS)
def test_all_that_unpacks_of_a_cut_archive_is_kept_and_the_cut_is_reported(tmp_path, suffix, share):
    with xopen(path := tmp_path / f"a.{suffix}", "wb", threads=0, compresslevel=1) as archive:
        archive.write(raw("traces")[: 2 << 20])  # Several blocks of each format.
    os.truncate(path, int(path.stat().st_size * share))
    source = open_source([str(path)])
    assert "is cut off" in source.record()
    assert b"".join(source.store.chunks()).startswith(DECOMPRESSORS[suffix]().decompress(path.read_bytes()))


def test_an_archive_of_which_nothing_unpacks_is_named(irstep, tmp_path):
    (path := tmp_path / "a.gz").write_bytes(b"not packed")
    done = irstep("list", path)
    assert done.returncode == 1 and "cannot be unpacked" in done.err


def test_an_archive_that_unpacks_past_the_limit_is_refused(irstep, tmp_path):
    (path := tmp_path / "bomb.gz").write_bytes(gzip.compress(b"\n" * (8 << 20)))
    done = irstep("list", path, "--max-size", "1M")
    assert done.returncode == 1 and "limit of 1 MiB" in done.err


def test_a_full_temporary_folder_is_named_and_left_empty(irstep, tmp_path):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    environment = {**os.environ, "TMPDIR": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
    done = irstep("list", "-", stdin=FORWARD.read_bytes(), preexec_fn=no_room, env=environment)
    assert done.returncode == 1 and f"no room in {tmp_path}" in done.err
    assert not list(tmp_path.iterdir())


def test_a_named_pipe(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    threading.Thread(target=path.write_bytes, args=[raw("failed")]).start()
    assert statuses(opened(path))[-1] == "failed"


def test_a_dump_tree_reads_like_the_log_of_the_same_compile(tmp_path):
    tree = shutil.copytree(LOGS / "22-tree", tmp_path / "tree")
    for path in tree.rglob("*.mlir"):  # A checkout does not keep the times that order the functions.
        moment = next((n for n, name in enumerate(("twice", "caller", "spread")) if name in str(path.parent)), 3)
        os.utime(path, (moment, moment))
    assert sorted(outline(opened(tree))) == sorted(outline(read(raw("22-both"))))
    assert outline(opened(tree))[:7] == outline(read(raw("22-both")))[:7]


def test_mlir_files_are_steps_in_natural_order(tmp_path):
    for number in (1, 2, 10):
        (tmp_path / f"stage{number}.mlir").write_text(module(constant(min(number, 2))))
    expected = [
        ("stage1.mlir", "module", "unknown"),
        ("stage2.mlir", "module", "changed"),
        ("stage10.mlir", "module", "unchanged"),
    ]
    assert outline(opened(tmp_path)) == expected
    assert [step.name for step in opened(tmp_path / "stage2.mlir", tmp_path / "stage1.mlir").steps] == [
        "stage2.mlir",
        "stage1.mlir",
    ]


def test_written_files_need_no_module_around_their_functions(tmp_path):
    (tmp_path / "1.mlir").write_text("// two functions\n" + constant(1) + constant(2, "g"))
    (tmp_path / "2.mlir").write_text(constant(1) + constant(3, "g"))
    log = opened(tmp_path)
    assert statuses(log) == ["unknown", "changed"]
    assert b"@g" in log.texts.shown(log.steps[1].before)
