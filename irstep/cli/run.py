"""Start a compiler with the flags that make a complete log, and step through it as it runs.

Its standard output is kept apart from the log. Quitting stops it.
If the output is not a terminal, list the steps once it has ended.

example: irstep run --watch -- torch-mlir-opt model.mlir --canonicalize
"""

import argparse
import sys
from pathlib import Path

from irstep.cli.arguments import add_json, add_max_size, add_path
from irstep.cli.view import add_appearance, open_app


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--watch", action="store_true", help="rerun when the compiler or an input file changes")
    add_path(
        parser, "--stdout", metavar="FILE", type=Path, help="with no terminal: save the compiler's standard output"
    )
    parser.add_argument("--force", action="store_true", help="overwrite that file if it exists")
    add_json(parser)
    add_max_size(parser)
    add_appearance(parser)
    parser.add_argument("command", metavar="-- COMPILER ...", nargs=argparse.REMAINDER)


def run(options: argparse.Namespace) -> None:
    from irstep.source.compiler import Compile

    command = options.command[options.command[:1] == ["--"] :]
    if not command:
        options.usage_error("name the compiler and its arguments after --")
    compilation = Compile(command, options.max_size)
    if sys.stdout.isatty() and not options.json and not options.stdout:
        from irstep.session.workspace import Request

        open_app(Request(compilation.source, compile=compilation, tool=command[0], watch=options.watch), options)
        return
    if options.watch:
        options.usage_error("--watch needs the interactive view")
    from irstep.cli.list import print_steps
    from irstep.cli.output import refuse_to_overwrite, say
    from irstep.pipeline.log import Log

    refuse_to_overwrite([options.stdout] if options.stdout else [], options.force, compilation.watched_files)
    log = Log.read(compilation.source)
    if options.stdout:
        compilation.stdout.save(options.stdout, overwrite=options.force)
    print_steps(log, options.json, exit_status=compilation.status)
    if not log.steps:
        say(log.store.read(0, 2000).decode(errors="replace").strip() or "the compiler ran no pass")
    if not options.json:
        say(f"{log.name} exited with status {compilation.status}")
