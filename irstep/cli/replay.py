"""Rerun a step with the compiler's debug counter, and show the diff of each pattern that changed the IR.

It works with release builds, for passes that use the greedy driver.

example: irstep replay forward.log 7 --tool torch-mlir-opt
"""

import argparse

from irstep.cli.arguments import add_log, add_path, read_log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log(parser)
    parser.add_argument("step", metavar="STEP", type=int)
    add_path(parser, "--tool", metavar="PATH", required=True, help="the compiler that wrote the log")


def run(options: argparse.Namespace) -> None:
    from irstep.analysis.replay import Rerun
    from irstep.cli.output import print_json, print_lines, say
    from irstep.errors import IrstepError
    from irstep.report.replay import replay_as_json, replay_lines

    log = read_log(options)
    rerun = Rerun(log, log.step(options.step), options.tool)
    execution = rerun.attempts()
    try:
        effects, problem = sorted(rerun.effects(execution)), None
    except IrstepError as error:
        effects, problem = [], str(error)
    if options.json:
        print_json(replay_as_json(execution, effects, problem))
        return
    print_lines(replay_lines(execution, None if problem else effects))
    if problem:
        say(f"not replayed: {problem}")
