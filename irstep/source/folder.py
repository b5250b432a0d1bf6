"""Reads a folder of dumps, or a list of files, as one log."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from irstep.errors import IrstepError
from irstep.source.dump_tree import compiles_in
from irstep.source.messages import Message, StartOver
from irstep.source.written import as_module, starts_as_llvm, starts_as_mlir

_LLVM_SUFFIXES = (".ll", ".mir")
_HEADER = re.compile(rb"IR Dump (?:Before|After|At Start)")
_BEGINNING = 1 << 16


class _Entry(NamedTuple):
    """A file of the folder, as it was when the folder was listed."""

    path: Path
    time: int
    size: int
    compile: int


def read_files(paths: Sequence[str | Path]) -> Iterator[bytes]:
    """A file without a header gets one that names it, so that it becomes a step."""
    for path in map(Path, paths):
        text = path.read_bytes()
        title = os.fsencode(" ".join(path.name.split()))
        if _HEADER.search(text, 0, _BEGINNING):
            yield text + b"\n"
        elif path.suffix in _LLVM_SUFFIXES or starts_as_llvm(text[:_BEGINNING]):
            yield b"; Dump of the file %s\n%s\n" % (title, text)
        else:
            yield b"// Dump of the file %s\n%s\n" % (title, as_module(text))


def read_folder(folder: str, live: bool) -> Iterator[Message]:
    if live:
        yield from _follow(folder)
        return
    entries = _listing(Path(folder))
    if not entries:
        raise IrstepError(f"{folder} holds no files of IR; --mlir-print-ir-tree-dir={folder} writes them")
    yield from _read_entries(entries, [])


def _follow(folder: str) -> Iterator[Message]:
    from irstep.source.watch import changes

    taken: list[_Entry] = []
    for _ in chain([None], changes(folder)):
        try:
            entries = _listing(Path(folder))
            if not set(taken) <= set(entries):
                taken.clear()
                yield StartOver()
            yield from _read_entries(entries, taken)
        except FileNotFoundError:
            continue  # A rerun is clearing the folder; the next look starts over.


def _read_entries(entries: list[_Entry], taken: list[_Entry]) -> Iterator[bytes]:
    """Reads those that are not yet in `taken`, and adds them to it."""
    known = set(taken)
    for entry in entries:
        if entry in known:
            continue
        if entry.compile != (taken[-1].compile if taken else 1):
            yield b"// Dumps of compile %d in this folder\n" % entry.compile  # `log/openings.py` reads this.
        taken.append(entry)
        yield from read_files([entry.path])


def _listing(folder: Path) -> list[_Entry]:
    """The files of IR, in the order in which the passes ran."""
    statuses = {}
    for path in folder.rglob("*"):
        inside = path.relative_to(folder)
        if path.is_file() and not any(part.startswith(".") for part in inside.parts):
            status = path.stat()
            if status.st_size and _holds_ir(path, status.st_mtime_ns, status.st_size):
                statuses[inside] = status
    entries = []
    for number, paths in enumerate(compiles_in({path: status.st_mtime_ns for path, status in statuses.items()}), 1):
        entries += [_Entry(folder / path, statuses[path].st_mtime_ns, statuses[path].st_size, number) for path in paths]
    return entries


@lru_cache(maxsize=1 << 16)
def _holds_ir(path: Path, _time: int, _size: int) -> bool:
    """Compilers name their dumps as they like, and put binaries and notes beside them."""
    with path.open("rb") as file:
        beginning = file.read(_BEGINNING)
    if b"\0" in beginning:
        return False
    if path.suffix in (".mlir", *_LLVM_SUFFIXES) or _HEADER.search(beginning.partition(b"\n")[0]):
        return True
    return starts_as_mlir(beginning) or starts_as_llvm(beginning)
