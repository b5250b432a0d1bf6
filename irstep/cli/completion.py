"""Print a shell completion script.

example: irstep completion bash > ~/.local/share/bash-completion/completions/irstep
"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "tcsh"))


def run(options: argparse.Namespace) -> None:
    import shtab

    from irstep.cli.main import COMMANDS, build_parser

    script = shtab.complete(build_parser(list(COMMANDS)), options.shell)
    # A log may stand where the command would, so file names are offered when no command fits.
    print(script.replace("complete -o filenames", "complete -o default -o filenames"))
