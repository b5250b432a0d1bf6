"""List the steps where the number of matches of a regular expression rises or falls. Only IR is searched.

example: irstep find forward.log '\\bf64\\b'
"""

import argparse

from irstep.cli.arguments import add_log, read_log
from irstep.errors import IrstepError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log(parser)
    parser.add_argument("pattern", metavar="REGEX")


def run(options: argparse.Namespace) -> None:
    from irstep.analysis.counting import compile_pattern, find
    from irstep.cli.output import print_json, print_lines, say
    from irstep.report.counts import NO_MATCH, change_as_json, change_line

    try:
        compile_pattern(options.pattern)
    except IrstepError as error:
        options.usage_error(str(error))
    log = read_log(options, may_be_empty=True, statuses=True)
    changes = list(find(log, options.pattern))
    if options.json:
        print_json({"steps": [change_as_json(change) for change in changes]})
    elif changes:
        print_lines(map(change_line, changes))
    else:
        say(NO_MATCH)
