"""Starts the compiler that the user named on the command line. Nothing found in a log ever gets here."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from functools import cache

from irstep.errors import IrstepError
from irstep.source.source import Source, read_pipe
from irstep.source.store import Store

_TRACES = "--debug-only=greedy-rewriter,dialect-conversion,pattern-application"
_SPELLINGS = (
    ("--mlir-print-ir-before-all", "--print-ir-before-all", "--print-before-all"),
    ("--mlir-print-ir-after-all", "--print-ir-after-all", "--print-after-all"),
    ("--mlir-disable-threading",),
)


class Compile:
    """One run of a command. Its standard error is the log; its standard output is kept apart."""

    def __init__(self, command: Sequence[str], limit: int) -> None:
        self.command = [find_tool(command[0]), *command[1:]]
        self.watched_files = [
            word
            for before, word in zip(["", *self.command], self.command, strict=False)
            if before != "-o" and os.path.isfile(word)
        ]
        self.stdout = Store.temporary()
        self._status = Store.temporary()  # A file, since another process may do the running.
        name = os.path.basename(command[0])
        self.source = Source(name, Store.temporary(), producer=self._run, is_pipe=True, limit=limit)

    @property
    def status(self) -> int | None:
        text = self._status.read(0, 16)
        return int(text) if text else None

    def again(self) -> "Compile":
        compilation = Compile(self.command, self.source.limit)
        compilation.watched_files = self.watched_files
        return compilation

    def _run(self, _: bool) -> Iterator[bytes]:
        command = [*self.command, *printing_flags(self.command)]
        with subprocess.Popen(command, stdout=self.stdout.descriptor, stderr=subprocess.PIPE) as process:
            assert process.stderr
            yield from read_pipe(process.stderr.fileno())
        os.write(self._status.descriptor, b"%d" % process.returncode)


def find_tool(name: str) -> str:
    if not (path := shutil.which(name)):
        raise IrstepError(f"{name}: no such program")
    return path


def single_pass_tool(name: str) -> str:
    """`iree-compile` runs only whole pipelines; `iree-opt` beside it runs one pass."""
    folder, program = os.path.split(find_tool(name))
    return find_tool(os.path.join(folder, "iree-opt")) if program == "iree-compile" else os.path.join(folder, program)


def printing_flags(command: Sequence[str]) -> list[str]:
    """The flags, as this binary spells them, that make a complete log. What the user chose is left alone."""
    known = options_of(command[0])
    given = " ".join(command[1:])
    flags = [next((flag for flag in spellings if flag in known), None) for spellings in _SPELLINGS]
    if not flags[1]:
        raise IrstepError(f"{command[0]} does not list --mlir-print-ir-after-all or --print-after-all in its --help")
    if re.search(r"print-(?:ir-)?(?:before|after|changed)", given):
        del flags[:2]
    if "--debug-only" in known and "--mlir-disable-threading" in known and not re.search(r"(?<!\S)--?debug\b", given):
        flags.append(_TRACES)
    return [flag for flag in flags if flag and flag.lstrip("-") not in given]


@cache
def options_of(tool: str) -> frozenset[str]:
    done = subprocess.run([tool, "--help-hidden"], stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return frozenset(re.findall(r"(?<!\S)--[a-z][\w-]*", (done.stdout + done.stderr).decode(errors="replace")))
