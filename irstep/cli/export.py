"""Write one self-contained HTML page with the timeline, the diffs, the applied patterns and the failure.

example: irstep export failed.log -o report.html --steps 5..12
"""

import argparse
from pathlib import Path

from irstep.cli.arguments import add_log, add_output, read_log, step_range


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log(parser)
    add_output(parser, "FILE")
    parser.add_argument("--steps", metavar="STEP..STEP", type=step_range, help="only these steps")
    parser.add_argument("--theme", choices=("light", "dark", "colorblind"), default="light")


def run(options: argparse.Namespace) -> None:
    from irstep.cli.output import print_json, say
    from irstep.report.export import export_page
    from irstep.report.theme import load_theme
    from irstep.source.writer import Writer

    path = Path(options.output)
    log = read_log(options)
    writer = Writer([*log.source.inputs, options.input], force=options.force)
    writer.check(path)
    first, last = (log.step(number).number for number in options.steps or (1, len(log.steps)))
    page, left_out = export_page(log, log.steps[first - 1 : last], load_theme(options.theme))
    size = writer.write(path, page.encode())
    if options.json:
        print_json({"file": str(path), "bytes": size, "diffs_left_out": left_out})
    elif left_out:
        say(f"{left_out} diffs were left out to keep the page small; choose fewer steps with --steps")
