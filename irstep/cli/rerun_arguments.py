"""The arguments of the commands that rerun a compiler, and the tool that they name."""

import argparse
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from irstep.rerun.risks import Risk
    from irstep.rerun.tool import Tool


def add_rerun_limits(parser: argparse.ArgumentParser) -> None:
    """Goes with `--tool`."""
    parser.add_argument(
        "--allow",
        metavar="OPTION",
        action="append",
        default=[],
        help="pass on this option from the log, though it may name a file or a command",
    )
    parser.add_argument("--timeout", metavar="SECONDS", type=_seconds, help="the time limit of each run (default: 300)")


def time_limit(options: argparse.Namespace) -> float:
    from irstep.rerun.process import DEFAULT_SECONDS

    return float(options.timeout or DEFAULT_SECONDS)


def named_tool(options: argparse.Namespace) -> "Tool":
    from irstep.rerun.risks import Consent
    from irstep.rerun.tool import Tool

    return Tool(options.tool, Consent(options.allow, _ask_on_terminal), time_limit(options))


def _ask_on_terminal(risk: "Risk") -> bool:
    from irstep.cli.output import say

    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    say(f"the log asks for {risk}.\nPass it on to the compiler? [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not float(text):
        raise argparse.ArgumentTypeError("expected a number of seconds above 0, such as 30")
    return float(text)
