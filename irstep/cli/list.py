"""List the steps and whether each changed the IR.

example: irstep list forward.log --stat
"""

import argparse
from typing import TYPE_CHECKING

from irstep.cli.arguments import add_log, read_log

if TYPE_CHECKING:
    from irstep.pipeline.log import Log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log(parser)
    parser.add_argument("--stat", action="store_true", help="diff each changed step, and count its lines")


def run(options: argparse.Namespace) -> None:
    print_steps(read_log(options, may_be_empty=True, statuses=True), options.json, options.stat)


def print_steps(log: "Log", as_json: bool, stat: bool = False, **more: object) -> None:
    from irstep.analysis.sides import sides_of
    from irstep.analysis.timing import figures_of
    from irstep.cli.output import print_json, print_lines
    from irstep.report.timeline import list_lines, step_as_json

    figures, counts = figures_of(log), {}
    for step in log.through(log.steps):
        if log.status(step) != "unchanged" and stat and (diff := sides_of(log, step).diff()):
            counts[step.number] = diff.counts
    if as_json:
        steps = [step_as_json(log, step, figures.get(step.number), counts.get(step.number)) for step in log.steps]
        print_json({"steps": steps, **more})
    elif log.steps:
        print_lines(list_lines(log, figures, counts))
