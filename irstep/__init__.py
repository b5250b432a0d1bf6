"""Step through MLIR pass pipelines, in the terminal or from Python.

    with irstep.open("forward.log") as log:
        print([step.name for step in log.steps if step.status == "changed"])

The names here are public, and docs/python.md describes them. All other modules may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from irstep.errors import IrstepError

if TYPE_CHECKING:
    from irstep.api import Certainty, Diff, Log, Row, Step, open

__all__ = ["Certainty", "Diff", "IrstepError", "Log", "Row", "Step", "open"]
__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    """The API is imported on first use, so that `irstep --help` does not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module 'irstep' has no attribute {name!r}")
    return getattr(import_module("irstep.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
