import errno
import gzip
import os

import pytest

from irstep.errors import IrstepError
from irstep.source.source import open_source
from irstep.source.writer import Writer


def forcing(*names):
    source = open_source([str(name) for name in names])
    writer = Writer(source.inputs, force=True)
    writer.source = source  # Keeps its descriptors open.
    return writer


def test_an_existing_file_needs_force_and_keeps_its_mode(tmp_path):
    path = tmp_path / "out"
    assert Writer([], force=False).write(path, [b"fir", b"st"]) == 5
    path.chmod(0o600)
    with pytest.raises(IrstepError, match="add ! to overwrite"):
        Writer([], force=False, force_option="!").write(path, b"second")
    assert path.read_bytes() == b"first"
    Writer([], force=True).write(path, b"third", executable=True)
    assert path.read_bytes() == b"third"
    assert path.stat().st_mode & 0o777 == 0o700


def test_a_failure_keeps_the_old_file_and_leaves_nothing(tmp_path):
    def chunks():
        yield b"half"
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "out").write_bytes(b"old")
    with pytest.raises(IrstepError, match="out cannot be written: No space"):
        Writer([], force=True).write(tmp_path / "out", chunks())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    def chunks():
        (tmp_path / "out").write_bytes(b"theirs")
        yield b"ours"

    with pytest.raises(IrstepError, match="exists"):
        Writer([], force=False).write(tmp_path / "out", chunks())
    assert (tmp_path / "out").read_bytes() == b"theirs"


def test_a_link_stays_a_link(tmp_path):
    (tmp_path / "link").symlink_to("real")
    Writer([], force=True).write(tmp_path / "link", b"text")
    assert (tmp_path / "real").read_bytes() == b"text"


@pytest.mark.parametrize("name", ["a.log.gz", "soft", "hard"])
def test_an_archive_is_protected_under_each_name(tmp_path, name):
    archive = tmp_path / "a.log.gz"
    archive.write_bytes(gzip.compress(b"log"))
    (tmp_path / "soft").symlink_to(archive)
    (tmp_path / "hard").hardlink_to(archive)
    with pytest.raises(IrstepError, match="is an input"):
        forcing(archive).write(tmp_path / name, b"")


@pytest.mark.parametrize("name", ["dumps/1.mlir", "dumps/new/2.mlir", "elsewhere.mlir"])
def test_a_folder_is_protected_with_all_that_it_links_to(tmp_path, name):
    (tmp_path / "dumps").mkdir()
    (tmp_path / "elsewhere.mlir").touch()
    (tmp_path / "dumps/1.mlir").symlink_to(tmp_path / "elsewhere.mlir")
    with pytest.raises(IrstepError, match="is an input"):
        forcing(tmp_path / "dumps").check(tmp_path / name)


def test_a_file_redirected_to_standard_input_is_protected(tmp_path):
    (tmp_path / "a.log").touch()
    standard_input = os.dup(0)
    with (tmp_path / "a.log").open() as file:
        os.dup2(file.fileno(), 0)
    writer = forcing("-")
    os.dup2(standard_input, 0)
    with pytest.raises(IrstepError, match="is an input"):
        writer.check(tmp_path / "a.log")


def test_devices_and_descriptors_need_no_force(tmp_path):
    writer = Writer([os.devnull], force=False)
    assert writer.write(os.devnull, b"gone") == 4
    (tmp_path / "out").write_bytes(b"kept ")
    with (tmp_path / "out").open("ab") as file:
        writer.write(f"/dev/fd/{file.fileno()}", b"added")
    assert (tmp_path / "out").read_bytes() == b"kept added"
