"""Explain each failure: the error, the op, the pass that failed and the pass that introduced the op.

example: irstep why failed.log --markdown
"""

import argparse

from irstep.cli.arguments import add_log, read_log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log(parser)
    parser.add_argument("--markdown", action="store_true", help="print the body of a bug report")


def run(options: argparse.Namespace) -> None:
    from irstep.analysis.why import explain_all
    from irstep.cli.output import print_json, print_lines, print_text
    from irstep.report.why import NO_FAILURE, why_as_json, why_as_markdown, why_lines

    log = read_log(options, may_be_empty=True)
    explanations = list(explain_all(log))
    if options.json:
        print_json(why_as_json(explanations))
    elif options.markdown:
        print_text(why_as_markdown(explanations))
    elif explanations:
        print_lines(each for number, found in enumerate(explanations, 1) for each in why_lines(found, number))
    else:
        print_text(NO_FAILURE)
