"""Starts the compiler that the user named on the command line. Nothing found in a log ever gets here."""

import copy
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from functools import cache

from irstep.errors import IrstepError
from irstep.source.command_files import files_read_by
from irstep.source.compiler_input import RepeatableInput
from irstep.source.source import read_pipe, recorded
from irstep.source.store import Store

_TRACES = "--debug-only=greedy-rewriter,dialect-conversion,pattern-application,walk-rewriter"
# As MLIR, MLIR before 15 and LLVM spell them.
_PRINT_BEFORE = ("--mlir-print-ir-before-all", "--print-ir-before-all", "--print-before-all")
_PRINT_AFTER = ("--mlir-print-ir-after-all", "--print-ir-after-all", "--print-after-all")
_ONE_THREAD = "--mlir-disable-threading"
_CHOOSES_DUMPS = re.compile(r"--(?:mlir-)?print-(?:ir-)?(?:(?:before|after)(?:-all|-failure|-pass-number)?|changed)")
_ONLY_ON_CHANGE = {"--mlir-print-ir-after-change", "--print-ir-after-change"}
_CHOOSES_TRACES = {"--debug", "--debug-only"}
_HELP_SECONDS = 60


class Compile:
    """One run of a command. Its standard error is the log; its standard output is kept apart."""

    def __init__(self, command: Sequence[str], limit: int, stdin: RepeatableInput | None = None) -> None:
        """With no `stdin`, the compiler reads irstep's own, which only one run can do."""
        self.command = [find_tool(command[0]), *command[1:]]
        self.watched_files = files_read_by(self.command)
        self._name = os.path.basename(command[0])
        self._limit = limit
        self._stdin = stdin
        self._start_afresh()

    @property
    def status(self) -> int | None:
        text = self._status.read(0, 16)
        return int(text) if text else None

    def again(self) -> "Compile":
        compilation = copy.copy(self)
        compilation._start_afresh()
        return compilation

    def close(self) -> None:
        """Frees the files of this run, its log among them. Standard input stays, for the next run."""
        self.stdout.close()
        self._status.close()
        self.source.store.close()

    def _start_afresh(self) -> None:
        self.stdout = Store.temporary()
        self._status = Store.temporary()  # A file, since another process may do the running.
        self.source = recorded(self._name, self._run, self._limit, is_pipe=True, inputs=(*self.watched_files, 0))

    def _run(self, _: bool) -> Iterator[bytes]:
        command = [*self.command, *printing_flags(self.command)]
        stdin = self._stdin.open() if self._stdin else None
        with subprocess.Popen(command, stdin=stdin, stdout=self.stdout.descriptor, stderr=subprocess.PIPE) as process:
            if stdin is not None:
                os.close(stdin)
            assert process.stderr
            yield from read_pipe(process.stderr.fileno())
        os.write(self._status.descriptor, b"%d" % process.returncode)


def find_tool(name: str) -> str:
    if not (path := shutil.which(name)):
        raise IrstepError(f"{name}: no such program")
    return path


def printing_flags(command: Sequence[str]) -> list[str]:
    """The flags, as this binary spells them, that make a complete log. What the user chose is left alone."""
    known = options_of(command[0])
    given = {"--" + word.lstrip("-").partition("=")[0] for word in command[1:] if word.startswith("-")}
    before = [flag for flag in _PRINT_BEFORE if flag in known][:1]
    after = [flag for flag in _PRINT_AFTER if flag in known][:1]
    if not after:
        raise IrstepError(f"{command[0]} does not list --mlir-print-ir-after-all or --print-after-all in its --help")
    if any(map(_CHOOSES_DUMPS.fullmatch, given)):
        flags = []
    elif given & _ONLY_ON_CHANGE:  # It only thins out the After dumps, and prints nothing by itself.
        flags = after
    else:
        flags = before + after
    if _ONE_THREAD in known and _ONE_THREAD not in given:
        flags.append(_ONE_THREAD)
    if _ONE_THREAD in known and "--debug-only" in known and not given & _CHOOSES_TRACES:
        flags.append(_TRACES)
    return flags


@cache
def options_of(tool: str) -> frozenset[str]:
    try:
        done = subprocess.run(
            [tool, "--help-hidden"], stdin=subprocess.DEVNULL, capture_output=True, check=False, timeout=_HELP_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise IrstepError(f"{tool} did not answer --help-hidden within {_HELP_SECONDS} s") from None
    return frozenset(re.findall(r"(?<!\S)--[a-z][\w-]*", (done.stdout + done.stderr).decode(errors="replace")))
