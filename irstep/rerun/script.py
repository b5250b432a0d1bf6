"""The command that runs a reproducer, and the shell script that holds it."""

import os
import shlex

from irstep.compilers.tools import single_pass_program
from irstep.rerun.reproducer import Reproducer
from irstep.rerun.risks import risks_in
from irstep.rerun.tool import INPUT

SCRIPT = "run.sh"


def command_for(reproducer: Reproducer, tool: str, input_path: str = INPUT) -> list[str]:
    """The tool need not be installed here."""
    program = single_pass_program(tool)
    if os.sep in program:
        program = os.path.abspath(program)
    command = [program, input_path]
    if reproducer.pipeline:
        command.append(f"--pass-pipeline={reproducer.pipeline}")
    return [*command, *reproducer.flags]


def script_text(reproducer: Reproducer, tool: str) -> bytes:
    """It finds the input beside itself, and hands its own arguments to the compiler."""
    program, _, *options = map(shlex.quote, command_for(reproducer, tool))
    lines = ["#!/bin/sh"]
    lines += [f"# {ascii(note)[1:-1]}" for note in risk_notes(reproducer)]
    lines.append(" ".join(["exec", program, f'"$(dirname "$0")/{INPUT}"', *options, '"$@"']))
    return os.fsencode("\n".join(lines) + "\n")


def risk_notes(reproducer: Reproducer) -> list[str]:
    """The user runs the script outside any private folder, so they must see these first."""
    risks = risks_in(reproducer.text, reproducer.pipeline)
    return [f"Read {SCRIPT} before running it: the log asks for {risk}." for risk in risks]
