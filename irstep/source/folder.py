"""Reads a folder of dumps, or a list of files, as one log."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from irstep.errors import IrstepError
from irstep.source.written import as_module

_COUNTERS = re.compile(r"(?:\d+_)+")
_SUFFIXES = (".mlir", ".ll", ".mir")


def read_files(paths: Sequence[str | Path]) -> Iterator[bytes]:
    """A file without a header gets one that names it, so that it becomes a step."""
    for path in map(Path, paths):
        text = path.read_bytes()
        title = os.fsencode(" ".join(path.name.replace(":", " ").split()))
        if b"IR Dump" in text[: 1 << 16]:
            yield text + b"\n"
        elif path.suffix in (".ll", ".mir"):
            yield b"; *** IR Dump After %s ***\n%s\n" % (title, text)
        else:
            yield b"// -----// IR Dump After %s //----- //\n%s\n" % (title, as_module(text))


def read_folder(folder: str, live: bool) -> Iterator[bytes | None]:
    listing = _listing(Path(folder))
    if not live:
        if not listing:
            raise IrstepError(f"{folder} holds no .mlir files; --mlir-print-ir-tree-dir={folder} writes them")
        yield from read_files(list(listing))
        return
    from irstep.source.watch import changes

    taken: dict[Path, tuple[int, int]] = {}
    for _ in chain([None], changes([folder], recursive=True)):
        listing = _listing(Path(folder))
        if any(listing.get(path) != stamp for path, stamp in taken.items()):
            taken.clear()
            yield None
        for path, stamp in listing.items():
            if path not in taken and stamp[1]:
                taken[path] = stamp
                try:
                    yield from read_files([path])
                except FileNotFoundError:
                    break  # A rerun is clearing the folder; the next look starts over.


def _listing(folder: Path) -> dict[Path, tuple[int, int]]:
    """The time and size of each file, in the order in which the passes ran."""
    stamps = {}
    for path in folder.rglob("*"):
        if path.suffix in _SUFFIXES and path.is_file():
            status = path.stat()
            stamps[path] = (status.st_mtime_ns, status.st_size)
    places = {path: _place_in_tree(path.relative_to(folder)) for path in stamps}
    if not all(places.values()):
        return dict(sorted(stamps.items(), key=lambda item: _naturally(str(item[0]))))
    # Counters order the passes on one op, but only the clock tells which function's turn came first.
    began: dict[tuple[tuple[int, str], ...], int] = {}
    for path, place in places.items():
        for depth in range(1, len(place) + 1):
            began[place[:depth]] = min(stamps[path][0], began.get(place[:depth], stamps[path][0]))

    def order(path: Path) -> list[tuple[int, bool, int, str]]:
        place = places[path]
        return [(count, bool(child), began[place[: i + 1]], child) for i, (count, child) in enumerate(place)]

    return {path: stamps[path] for path in sorted(stamps, key=order)}


def _place_in_tree(path: Path) -> tuple[tuple[int, str], ...]:
    """For each level of `--mlir-print-ir-tree-dir`: its counter, and the folder of the op inside it, if any."""
    found = _COUNTERS.match(path.name)
    counters = [int(number) for number in found[0].split("_")[:-1]] if found else []
    if not counters or len(counters) > len(path.parts):
        return ()
    return tuple(zip(counters, [*path.parts[len(path.parts) - len(counters) : -1], ""], strict=True))


def _naturally(name: str) -> list[int | str]:
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name))]
