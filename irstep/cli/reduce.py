"""Shrink a step's input while its pass still fails with the same error, crash or hang.

DIR gets the small input.mlir, run.sh, and test.mlir for lit. Ctrl-C keeps the smallest input so far.

examples:
  irstep reduce failed.log --tool torch-mlir-opt -o bug
  irstep reduce forward.log 7 --tool mlir-opt -o bug --test './gives-right-result.sh {}'
"""

import argparse
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from irstep.cli.arguments import add_log, add_output, add_path, read_log
from irstep.cli.rerun_arguments import add_rerun_limits, named_tool, time_limit

if TYPE_CHECKING:
    from irstep.reduce.reducer import Progress, Reduction

_MOST_BYTES_SHOWN = 4000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_log(parser)
    parser.add_argument("step", metavar="STEP", type=int, nargs="?", help="default: the first that failed")
    add_output(parser, "DIR")
    add_path(parser, "--tool", metavar="PATH", required=True, help="the compiler that wrote the log")
    parser.add_argument(
        "--test",
        metavar="COMMAND",
        type=_command,
        help="keep the exit status that this gives on the step's input; {} stands for the file",
    )
    parser.add_argument("--pipeline", metavar="TEXT", help="run this, where the log lacks the pass's name or options")
    parser.add_argument("-j", "--jobs", metavar="N", type=_jobs, help="the most runs at once (default: up to 8 cores)")
    add_rerun_limits(parser)


def run(options: argparse.Namespace) -> None:
    from irstep.analysis.reduction import reduce_step
    from irstep.cli.output import clear_progress
    from irstep.reduce.reducer import Settings
    from irstep.rerun.lit import TEST, lit_test_of_run
    from irstep.rerun.script import SCRIPT, script_text
    from irstep.rerun.tool import INPUT, UserTest
    from irstep.source.writer import Writer

    tool = named_tool(options)
    test = UserTest(options.test, time_limit(options)) if options.test else None
    log = read_log(options)
    step = None if options.step is None else log.step(options.step)
    folder = Path(options.output)
    writer = Writer([*log.inputs, options.input], force=options.force)
    writer.check(folder / INPUT, folder / SCRIPT, folder / TEST)
    folder.mkdir(parents=True, exist_ok=True)

    settings = Settings(test, options.pipeline, options.jobs, options.timeout, _show_progress)
    clear_progress()
    try:
        reduction = reduce_step(log, step, tool, settings)
    finally:
        _show_on_terminal("")

    files = {"input": str(folder / INPUT), "script": str(folder / SCRIPT), "test": None}
    writer.write(folder / INPUT, reduction.reproducer.text)
    writer.write(folder / SCRIPT, script_text(reduction.reproducer, options.tool), executable=True)
    if reduction.last_run:
        writer.write(folder / TEST, lit_test_of_run(reduction.reproducer, options.tool, reduction.last_run))
        files["test"] = str(folder / TEST)
    _report(reduction, files, options)


def _report(reduction: "Reduction", files: dict[str, str | None], options: argparse.Namespace) -> None:
    from irstep.cli.output import print_json, print_text, say
    from irstep.ir.display import inert
    from irstep.rerun.script import risk_notes

    reproducer = reduction.reproducer
    notes = [*reproducer.warnings, *risk_notes(reproducer)]
    if options.json:
        counts = {"ops_before": reduction.ops_before, "ops_after": reduction.ops_after, "runs": reduction.runs}
        outcome = {"failure": reduction.failure, "interrupted": reduction.was_interrupted, "notes": notes}
        print_json({**files, **counts, "pipeline": reproducer.pipeline, **outcome})
        return
    if len(reproducer.text) <= _MOST_BYTES_SHOWN:
        for line in reproducer.text.decode(errors="replace").splitlines():
            print_text(inert(line))
        sys.stdout.flush()
    ending = "stopped at" if reduction.was_interrupted else "reduced to"
    say(f"{reduction.ops_before:,} ops {ending} {reduction.ops_after:,} after {reduction.runs:,} runs")
    say(f"kept: {reduction.failure}")
    say(f"wrote {', '.join(filter(None, files.values()))}")
    for note in notes:
        say(note)


def _show_progress(progress: "Progress") -> None:
    _show_on_terminal(
        f"{progress.ops:,} of {progress.ops_before:,} ops left, {progress.runs} runs (Ctrl-C keeps these)"
    )


def _show_on_terminal(line: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)


def _command(text: str) -> list[str]:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    if not words:
        raise argparse.ArgumentTypeError("expected a command, such as './test.sh {}'")
    return words


def _jobs(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("expected a number above 0")
    return int(text)
