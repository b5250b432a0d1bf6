"""Runs a compiler only for its log, with its output thrown away.

The flags that print locations and leave out weights also change the output. So they are never given to the run whose
output the user gets.
"""

import os
import subprocess
from collections.abc import Generator, Mapping, Sequence, Set

from irstep.source import log_flags
from irstep.source.command_line import options_in, without_output
from irstep.source.quick_dumps import quick_dumps
from irstep.source.source import read_pipe
from irstep.source.store import Store
from irstep.source.weights import heavy_weights_in

_LARGE_INPUT = 64 << 10
"""The dumps of a smaller one come fast enough on standard error."""
_MOST_FOR_WEIGHTS = 0.75
"""The share of the log's limit above which weights are left out altogether, so that the steps fit."""


def logged_run(
    command: Sequence[str], known: Set[str], input_file: Store, limit: int, cwd: str | None = None
) -> Generator[bytes, None, int]:
    """Yields the log and returns the exit status. `known` are the compiler's options, and `limit` is the log's."""
    flags = log_flags.dump_flags(command, known)
    if log_flags.may_add_locations(command, known):
        flags.append(log_flags.LOCATIONS)
    if log_flags.may_leave_out_blobs(command, known) and (weights := heavy_weights_in(input_file)):
        flags.append(log_flags.NO_BLOBS)
        if weights.size < limit * _MOST_FOR_WEIGHTS:
            yield from weights.as_dumps()
    command = [*without_output(command), *flags]
    has_traces = not options_in(command).isdisjoint(log_flags.CHOOSES_TRACES)
    if log_flags.DUMP_FOLDER in known and input_file.size() >= _LARGE_INPUT and not has_traces:
        status = yield from quick_dumps(command, rewound(input_file), cwd)
        if status is not None:
            return status
    return (yield from standard_error_of(command, rewound(input_file), subprocess.DEVNULL, cwd=cwd))


def rewound(file: Store) -> int:
    os.lseek(file.descriptor, 0, os.SEEK_SET)
    return file.descriptor


def standard_error_of(
    command: Sequence[str],
    stdin: int | None,
    stdout: int,
    environment: Mapping[str, str] | None = None,
    cwd: str | None = None,
) -> Generator[bytes, None, int]:
    """Returns the exit status."""
    with subprocess.Popen(
        command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, env=environment, cwd=cwd
    ) as process:
        assert process.stderr
        yield from read_pipe(process.stderr.fileno())
    return process.returncode
