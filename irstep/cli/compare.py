"""Say whether the inputs of two compiles differ, and which pass is the first to treat the same ops differently.

On a terminal, step through both together.

example: irstep compare good.log bad.log
"""

import argparse
import sys

from irstep.cli.arguments import add_json, add_max_size, add_path, read_log
from irstep.cli.view import add_appearance, open_app


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_path(parser, "logs", metavar="LOG", nargs=2, help="two logs")
    add_json(parser)
    add_max_size(parser)
    add_appearance(parser)


def run(options: argparse.Namespace) -> None:
    first, second = options.logs
    if first == second == "-":
        options.usage_error("only one of the logs can be standard input")
    if sys.stdout.isatty() and not options.json:
        from irstep.session.workspace import Request
        from irstep.source.source import open_source

        sources = [open_source([name], options.max_size) for name in options.logs]
        open_app(Request(sources[0], other=sources[1]), options)
        return
    from irstep.analysis.compare import Comparison
    from irstep.cli.output import print_json, print_lines
    from irstep.report.compare import compare_as_json, compare_lines

    comparison = Comparison(read_log(options, [first]), read_log(options, [second]))
    if options.json:
        print_json(compare_as_json(comparison))
    else:
        print_lines(compare_lines(comparison))
