"""Follow one op: the step that created it and from what, each step that changed it, and what it became.

example: irstep history forward.log 7 12
"""

import argparse

from irstep.cli.arguments import add_log, read_log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log(parser)
    parser.add_argument("step", metavar="STEP", type=int)
    parser.add_argument("line", metavar="LINE", type=int, help="counted in what `irstep show LOG STEP` prints")
    parser.add_argument("--before", action="store_true", help="LINE is in the IR before the step")


def run(options: argparse.Namespace) -> None:
    from irstep.analysis.history import history
    from irstep.cli.output import print_json, print_lines
    from irstep.report.history import history_as_json, history_lines

    log = read_log(options)
    moments = history(log, log.step(options.step), options.line, options.before)
    if options.json:
        print_json(history_as_json(moments))
    else:
        print_lines(history_lines(moments))
