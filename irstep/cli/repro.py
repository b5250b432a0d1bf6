"""Write a step's input as a valid .mlir file, a script that runs just its pass on it, and a lit test.

Nothing is run without --check.

example: irstep repro forward.log 7 -o step7 --tool torch-mlir-opt
"""

import argparse
from pathlib import Path

from irstep.cli.arguments import add_log, add_output, add_path, read_log
from irstep.cli.rerun_arguments import add_rerun_limits, named_tool


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log(parser)
    parser.add_argument("step", metavar="STEP", type=int)
    add_output(parser, "DIR")
    add_path(parser, "--tool", metavar="PATH", default="mlir-opt", help="the compiler to name (default: %(default)s)")
    parser.add_argument("--check", action="store_true", help="run it, and say whether it gives the logged result")
    add_rerun_limits(parser)


def run(options: argparse.Namespace) -> None:
    import shlex

    from irstep.analysis.reproduce import reproduce
    from irstep.analysis.reproducer_check import Check, check, lit_test
    from irstep.cli.output import print_json, print_text, say
    from irstep.ir.display import inert
    from irstep.rerun.lit import TEST
    from irstep.rerun.risks import NeedsConsent
    from irstep.rerun.script import SCRIPT, command_for, risk_notes, script_text
    from irstep.rerun.tool import INPUT
    from irstep.source.writer import Writer

    tool = named_tool(options) if options.check else None
    log = read_log(options)
    step = log.step(options.step)
    reproducer = reproduce(log, step, tool)
    folder = Path(options.output)
    writer = Writer([*log.inputs, options.input], force=options.force)
    writer.check(folder / INPUT, folder / SCRIPT, folder / TEST)
    folder.mkdir(parents=True, exist_ok=True)
    writer.write(folder / INPUT, reproducer.text)
    writer.write(folder / SCRIPT, script_text(reproducer, options.tool), executable=True)

    try:
        checked = check(log, step, reproducer, tool) if tool else Check(None)
    except NeedsConsent as refusal:
        checked = Check(None, f"The reproducer was {refusal}")
    if test := lit_test(log, step, reproducer, options.tool, checked):
        writer.write(folder / TEST, test)

    notes = [*reproducer.warnings, *risk_notes(reproducer), *filter(None, [checked.note])]
    command = command_for(reproducer, options.tool, str(folder / INPUT))
    if options.json:
        files = {
            "input": str(folder / INPUT),
            "script": str(folder / SCRIPT),
            "test": str(folder / TEST) if test else None,
        }
        answer = {"command": command, "pipeline": reproducer.pipeline, "notes": notes, "matches": checked.matches}
        print_json(files | answer)
        return
    print_text(inert(shlex.join(command)))
    if checked.matches:
        say("checked: it fails as logged" if log.status(step) == "failed" else "checked: it gives the logged result")
    if not test:
        say(f"no {TEST}: the log does not show what the pass did, or that is too long for a test")
    for note in notes:
        say(note)
