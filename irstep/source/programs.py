"""Finds a program, and asks a compiler which options it has."""

import re
import shutil
import subprocess
from functools import cache

from irstep.errors import IrstepError

_HELP_SECONDS = 60


def find_tool(name: str) -> str:
    if not (path := shutil.which(name)):
        raise IrstepError(f"{name}: no such program")
    return path


@cache
def options_of(tool: str) -> frozenset[str]:
    return frozenset(re.findall(r"(?<!\S)--[a-z][\w-]*", _help_of(tool)))


def options_with_values(tool: str) -> frozenset[str]:
    """Those that take the next word as their value, unless they have one after `=`."""
    listed = re.findall(r"^  (--[\w-]+)(=<)?", _help_of(tool), re.M)
    switches = {name for name, value in listed if not value}
    return frozenset(name for name, _ in listed) - switches


@cache
def _help_of(tool: str) -> str:
    try:
        done = subprocess.run(
            [tool, "--help-hidden"], stdin=subprocess.DEVNULL, capture_output=True, check=False, timeout=_HELP_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise IrstepError(f"{tool} did not answer --help-hidden within {_HELP_SECONDS} s") from None
    return (done.stdout + done.stderr).decode(errors="replace")
