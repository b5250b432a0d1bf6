"""Chart the number of ops of each dialect across the pipeline.

example: irstep overview forward.log
"""

import argparse

from irstep.cli.arguments import add_log, read_log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log(parser)


def run(options: argparse.Namespace) -> None:
    from irstep.analysis.counting import overview
    from irstep.cli.output import print_json, print_lines
    from irstep.report.counts import overview_as_json, overview_lines

    log = read_log(options, may_be_empty=True, statuses=True)
    points = list(overview(log))
    if options.json:
        print_json(overview_as_json(points))
    else:
        print_lines(overview_lines(points))
