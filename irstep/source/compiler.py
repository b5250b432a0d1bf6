"""Starts the command that the user named on the command line. Nothing found in a log ever gets here."""

import copy
import os
import subprocess
from collections.abc import Iterator, Sequence

from irstep.compilers.scripts import script_environment
from irstep.source import log_flags
from irstep.source.command_files import files_read_by
from irstep.source.compiler_input import RepeatableInput
from irstep.source.launch import Kind, launch_of
from irstep.source.programs import find_tool, options_of
from irstep.source.source import read_pipe, recorded
from irstep.source.store import Store

__all__ = ["Compile", "find_tool", "options_of"]

_MOST_QUOTED = 300


class Compile:
    """One run of a command. Its standard error is the log; its standard output is kept apart."""

    def __init__(self, command: Sequence[str], limit: int, stdin: RepeatableInput | None = None) -> None:
        """With no `stdin`, the compiler reads irstep's own, which only one run can do."""
        self.command = [find_tool(command[0]), *command[1:]]
        self.launch = launch_of(self.command)
        self.stdin = stdin
        self._name = os.path.basename(command[0])
        self._limit = limit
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
        self.watched_files = files_read_by(self.command)
        self.stdout = Store.temporary()
        self._status = Store.temporary()  # A file, since another process may do the running.
        self.source = recorded(self._name, self._run, self._limit, is_pipe=True, inputs=(*self.watched_files, 0))

    def _run(self, _: bool) -> Iterator[bytes]:
        command, environment = self.command, None
        if self.launch.kind is Kind.SCRIPT:
            environment = script_environment(dict(os.environ), log_flags.TRACED_DRIVERS)
        else:
            command = [*command, *log_flags.dump_flags(command, self.launch.options)]
        stdin = self.stdin.open() if self.stdin else None
        pipes = {"stdin": stdin, "stdout": self.stdout.descriptor, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, env=environment, **pipes) as process:
            if stdin is not None:
                os.close(stdin)
            yield from read_pipe(process.stderr.fileno())
        self._end(process.returncode)

    def _end(self, status: int) -> None:
        os.write(self._status.descriptor, b"%d" % status)
