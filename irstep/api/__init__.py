"""The Python API: a log, its steps and their diffs. It imports no Textual, and forks only when asked to."""

from irstep.api.diff import Diff, Row
from irstep.api.log import Log, open
from irstep.api.step import Step
from irstep.certainty import Certainty

__all__ = ["Certainty", "Diff", "Log", "Row", "Step", "open"]
