"""Count the patterns that were tried and applied, in one step or in the whole log.

examples: irstep patterns traces.log
          irstep patterns traces.log 2 --tree
"""

import argparse

from irstep.cli.arguments import add_log, add_path, read_log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log(parser)
    parser.add_argument("step", metavar="STEP", type=int, nargs="?")
    parser.add_argument("--sort", choices=("applied", "tried", "pattern", "root"), default="applied")
    parser.add_argument("--tree", action="store_true", help="print the rewrites in order, in place of the table")
    parser.add_argument("--declined", action="store_true", help="with --tree, add the attempts that declined")
    add_path(parser, "--actions", metavar="FILE", help="count the attempts in a file from --log-actions-to")


def run(options: argparse.Namespace) -> None:
    from irstep.analysis.patterns import Summary, summarise
    from irstep.cli.output import print_json, print_lines
    from irstep.report.patterns import rewrite_lines, table_as_json, table_lines

    log = read_log(options, may_be_empty=True)
    steps = log.steps if options.step is None else [log.step(options.step)]
    if options.tree and not options.json and not options.actions and any(step.traced for step in steps):
        print_lines(each for step in steps for each in rewrite_lines(log, step, options.declined, Summary()) if each)
        return
    summary = summarise(log, steps)
    if options.actions:
        from irstep.analysis.replay import recorded_executions

        executions = recorded_executions(log, options.actions)
        for step in steps:
            if not step.traced and step.number in executions:
                summary.add_attempts(executions[step.number])
    if options.json:
        print_json(table_as_json(summary, options.sort))
    else:
        print_lines(table_lines(summary, options.sort))
