"""Reads lines of the user's source. A log chooses the paths, so only plain files of a modest size are opened."""

import os
import stat
from collections.abc import Sequence
from functools import lru_cache

from irstep.ir.lines import Lines
from irstep.ir.locations import Position

LARGEST_FILE = 16 << 20
_LONGEST_LINE = 1000
_FILES_KEPT = 8


def source_line(position: Position, folders: Sequence[str]) -> str | None:
    """None where there is no such line to be read. A relative path is tried in each of the folders."""
    for folder in folders:
        lines = _lines_of(os.path.join(folder, position.file))
        if lines and 1 <= position.line <= len(lines):
            return lines[position.line - 1].strip()[:_LONGEST_LINE].decode(errors="replace")
    return None


def _lines_of(path: str) -> Lines | None:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode) or not 0 < status.st_size <= LARGEST_FILE:
            return None
        return _read(path, status.st_size, status.st_mtime_ns)
    except (OSError, ValueError):  # ValueError is for a path with a null character.
        return None


@lru_cache(maxsize=_FILES_KEPT)
def _read(path: str, size: int, modified: int) -> Lines:
    """`modified` is here so that an edited file is read again."""
    with open(path, "rb") as file:
        return Lines(file.read(size))
