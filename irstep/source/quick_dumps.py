"""Gets the dumps of a large model through a folder, which is about ten times as fast as through standard error.

MLIR does not buffer standard error: each token of a dump, and each letter of a location, is a system call.
Files are buffered, but they do not show which function came first, or where a message stood among the dumps.
So they are used only when there is no such doubt. Otherwise the caller runs the compiler the slow way.
"""

import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from irstep.source.dump_tree import compiles_in
from irstep.source.log_flags import DUMP_FOLDER
from irstep.source.store import Store

_LOOK_SECONDS = 0.1
_STALL_SECONDS = 20
"""A pass that takes longer may hang, and only standard error shows the steps before the compiler has ended."""
_MOST_BYTES = 2 << 30
"""A folder keeps every copy of an inline constant."""
_LONGEST_MESSAGES = 16 << 20
_UNNAMED_OP = "_no-symbol-name"
_DIAGNOSTIC = re.compile(rb"^(?:\S.*: )?(?:error|warning|remark): ", re.M)
_STARTS_WITH_ERROR = re.compile(rb"(?:\S.*: )?error: ")
_FAILED_HEADER = re.compile(rb"// -----// IR Dump After .* Failed\b")
_STARTS_WITH_CRASH = re.compile(rb"PLEASE submit a bug report|Stack dump|.*Assertion .* failed|LLVM ERROR: ")
# irstep may be killed outright. That closes this shell's input, and it cleans up instead.
_JANITOR = 'read -r _; kill -s KILL -- "-$1"; rm -rf -- "$2"'


def quick_dumps(command: Sequence[str], stdin: int, cwd: str | None) -> Generator[bytes, None, int | None]:
    """Yields the log and returns the exit status. Where the folder leaves a doubt, it yields nothing and gives None."""
    messages = Store.temporary()
    with tempfile.TemporaryDirectory(prefix="irstep-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        with _running([*command, f"{DUMP_FOLDER}={folder}"], stdin, cwd, messages, folder) as process:
            status = _wait_while_clear(process, folder)
            files = _files_in_order(folder)
            if status is None or not files or messages.size() > _LONGEST_MESSAGES:
                return None
            said = messages.original(0, _LONGEST_MESSAGES)
            place = _place_of(said, files, status)
            if place is None:
                return None
            yield from _texts(files[:place])
            yield said
            yield from _texts(files[place:])
            return status


@contextmanager
def _running(
    command: Sequence[str], stdin: int, cwd: str | None, messages: Store, folder: Path
) -> Iterator[subprocess.Popen[bytes]]:
    """In a process group of its own, since the compiler of a wheel is the child of a Python script."""
    process = subprocess.Popen(
        command, stdin=stdin, stdout=subprocess.DEVNULL, stderr=messages.descriptor, cwd=cwd, process_group=0
    )
    janitor = subprocess.Popen(
        ["/bin/sh", "-c", _JANITOR, "irstep", str(process.pid), str(folder)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        janitor.kill()
        janitor.communicate()


def _wait_while_clear(process: subprocess.Popen[bytes], folder: Path) -> int | None:
    """The exit status, or None as soon as it is plain that the folder will not do."""
    known_size = 0
    last_growth = time.monotonic()
    while True:
        with suppress(subprocess.TimeoutExpired):
            return process.wait(_LOOK_SECONDS)
        files = _files_in_order(folder)
        if files is None:
            return None
        size = sum(file.stat().st_size for file in files)
        if size != known_size or not files:
            known_size = size
            last_growth = time.monotonic()
        if size > _MOST_BYTES or time.monotonic() - last_growth > _STALL_SECONDS:
            return None


def _files_in_order(folder: Path) -> list[Path] | None:
    """None if passes ran on two ops side by side. Ops without a name even share a folder, and may overwrite files."""
    files: list[Path] = []
    for depth, (parent, children, names) in enumerate(os.walk(folder)):
        if len(children) > 1 or (depth > 1 and parent.endswith(_UNNAMED_OP)):
            return None
        files += [Path(parent, name).relative_to(folder) for name in names]
    compiles = compiles_in(dict.fromkeys(files, 0)) if files else [[]]
    return [folder / file for file in compiles[0]] if len(compiles) == 1 else None


def _place_of(said: bytes, files: list[Path], status: int) -> int | None:
    """How many dumps came before the messages. That is known only of a crash, and of the error of a failed pass."""
    diagnostics = len(_DIAGNOSTIC.findall(said))
    if not said or (status and not diagnostics and _STARTS_WITH_CRASH.match(said)):
        return len(files)
    if diagnostics == 1 and _STARTS_WITH_ERROR.match(said):
        return next((index for index, file in enumerate(files) if _is_failed_dump(file)), None)
    return None


def _is_failed_dump(file: Path) -> bool:
    with file.open("rb") as dump:
        return bool(_FAILED_HEADER.match(dump.readline()))


def _texts(files: list[Path]) -> Iterator[bytes]:
    for file in files:
        yield from Store(os.open(file, os.O_RDONLY)).original_chunks()
