"""Write a step's input as a valid .mlir file, and a script that runs just its pass on it. Nothing is run.

example: irstep repro forward.log 7 -o step7 --tool torch-mlir-opt
"""

import argparse
from pathlib import Path

from irstep.cli.arguments import add_log, add_output, add_path, read_log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log(parser)
    parser.add_argument("step", metavar="STEP", type=int)
    add_output(parser, "DIR")
    add_path(parser, "--tool", metavar="PATH", default="mlir-opt", help="the compiler to name (default: %(default)s)")


def run(options: argparse.Namespace) -> None:
    from irstep.analysis.reproduce import reproduce, write_reproducer
    from irstep.cli.output import print_json, print_text, refuse_to_overwrite, say
    from irstep.ir.display import inert

    log = read_log(options)
    reproducer = reproduce(log, log.step(options.step))
    folder = Path(options.output)
    paths = [folder / "input.mlir", folder / "run.sh"]
    refuse_to_overwrite(paths, options.force, [options.log, options.input])
    command = write_reproducer(reproducer, options.tool, folder)
    if options.json:
        answer = {"input": str(paths[0]), "script": str(paths[1]), "command": command, "pipeline": reproducer.pipeline}
        print_json({**answer, "notes": reproducer.warnings})
        return
    import shlex

    print_text(inert(shlex.join(command)))
    for warning in reproducer.warnings:
        say(warning)
