"""The arguments that several commands share, and the log that they name."""

import argparse
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from irstep.errors import IrstepError

if TYPE_CHECKING:
    from irstep import api
    from irstep.log.spans import Dump
    from irstep.pipeline.log import Log

_DEFAULT_MAX_SIZE = "8G"


def add_log(parser: argparse.ArgumentParser) -> None:
    add_path(parser, "log", metavar="LOG", help="a log, an archive or a folder of dumps; - for standard input")
    add_reading(parser)
    add_json(parser)


def add_path(parser: argparse.ArgumentParser, *names: str, metavar: str, help: str, **options: object) -> None:
    """An argument that the shell completes with file names."""
    action = parser.add_argument(*names, metavar=metavar, help=help, **options)  # type: ignore[arg-type]
    action.complete = {"bash": "_shtab_compgen_files", "zsh": "_files", "tcsh": "f"}  # type: ignore[attr-defined]


def add_reading(parser: argparse.ArgumentParser) -> None:
    add_path(parser, "--input", metavar="FILE", help="the compiler's input, as the IR before the first step")
    add_max_size(parser)


def add_max_size(parser: argparse.ArgumentParser) -> None:
    text = "the most to record from a pipe or unpack from an archive (default: %(default)s)"
    parser.add_argument("--max-size", metavar="SIZE", type=_size, default=_DEFAULT_MAX_SIZE, help=text)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_output(parser: argparse.ArgumentParser, metavar: str) -> None:
    add_path(parser, "-o", "--output", metavar=metavar, required=True, help="where to write")
    parser.add_argument("--force", action="store_true", help="overwrite files that exist")


def step_range(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"(\d+)(?:\.\.(\d+))?", text)):
        raise argparse.ArgumentTypeError("expected a step, such as 7, or a range, such as 3..9")
    first, last = int(found[1]), int(found[2] or found[1])
    if first > last:
        raise argparse.ArgumentTypeError("a range goes from the earlier step to the later")
    return first, last


def given_input(options: argparse.Namespace) -> "Dump | None":
    if not getattr(options, "input", None):
        return None
    from irstep.pipeline.given_input import read_input

    return read_input(options.input)


def open_log(
    options: argparse.Namespace, names: Sequence[str] = (), may_be_empty: bool = False, statuses: bool = False
) -> "api.Log":
    """`statuses` is for a command that will ask for the status of every step."""
    from irstep import api
    from irstep.cli.output import expect_a_wait, note_progress, say

    expect_a_wait()
    log = api.open(
        *(names or [options.log]),
        input=getattr(options, "input", None),
        max_size=options.max_size,
        fork=statuses,
        progress=note_progress,
    )
    if log.notice:
        say(log.notice)
    if not log.internals.steps:
        if not may_be_empty:
            raise IrstepError(log.internals.nothing_found())
        say(log.internals.nothing_found())
    return log


def read_log(
    options: argparse.Namespace, names: Sequence[str] = (), may_be_empty: bool = False, statuses: bool = False
) -> "Log":
    """For the commands that do more than the public API offers."""
    return open_log(options, names, may_be_empty, statuses).internals


def _size(text: str) -> int:
    if not (found := re.fullmatch(r"(\d+)([KMGT]?)(?:I?B)?", text.upper())):
        raise argparse.ArgumentTypeError("expected a size, such as 500M or 20G")
    return int(found[1]) << 10 * " KMGT".index(found[2] or " ")
