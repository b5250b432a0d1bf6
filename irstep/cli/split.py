"""Write the IR after each step to a file of its own, as a module with the symbols and blobs that it needs.

example: irstep split forward.log -o steps --changed
"""

import argparse
import re
from pathlib import Path

from irstep.cli.arguments import add_log, add_output, read_log

_LONGEST_NAME = 120


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log(parser)
    add_output(parser, "DIR")
    parser.add_argument("--changed", action="store_true", help="leave out the steps that changed nothing")


def run(options: argparse.Namespace) -> None:
    from irstep.analysis.reproduce import standalone
    from irstep.cli.output import print_json, refuse_to_overwrite, say

    log = read_log(options)
    folder, width = Path(options.output), len(str(len(log.steps)))
    wanted = [step for step in log.steps if not options.changed or log.status(step) != "unchanged"]
    paths = {}
    for step in (step for step in wanted if step.after):
        words = f"{step.number:0{width}}-{(step.header and step.header.argument) or step.label}-{step.op[1]}"
        name = re.sub(r"[^A-Za-z0-9_]+", "-", words)[:_LONGEST_NAME].strip("-")
        paths[step] = folder / f"{name}{step.language.suffix}"
    refuse_to_overwrite(paths.values(), options.force, [options.log, options.input])
    folder.mkdir(parents=True, exist_ok=True)
    notes: list[str] = []
    for step in log.through(list(paths)):
        assert step.after
        paths[step].write_bytes(standalone(log, step, step.after, notes)[0])
    notes = list(dict.fromkeys(notes))
    if lacking := [step.number for step in wanted if not step.after]:
        notes.append(f"No file for the steps whose result the log does not show: {', '.join(map(str, lacking))}.")
    if options.json:
        print_json(
            {"files": [{"step": step.number, "file": str(path)} for step, path in paths.items()], "notes": notes}
        )
        return
    for note in [f"wrote {len(paths)} files to {folder}", *notes]:
        say(note)
