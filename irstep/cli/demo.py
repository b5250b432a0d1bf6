"""Open a sample log: a torch-mlir lowering, a transformer of six layers, a compile that fails, or Triton's traces.

example: irstep demo traces
"""

import argparse
from importlib import import_module
from pathlib import Path

from irstep.cli import view

_SAMPLES = {"forward": "forward.log", "layers": "layers.log.xz", "failed": "failed.log", "traces": "traces.log.xz"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sample", nargs="?", choices=_SAMPLES, default="forward")
    view.add_appearance(parser)


def run(options: argparse.Namespace) -> None:
    folder = Path(str(import_module("irstep.samples").__file__)).parent
    parser = argparse.ArgumentParser()
    view.add_arguments(parser)
    view.run(parser.parse_args([str(folder / _SAMPLES[options.sample])], options))
