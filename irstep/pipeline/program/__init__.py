"""The whole program as of a step, put together from dumps of its parts."""

from irstep.pipeline.program.blobs import Blobs
from irstep.pipeline.program.doubts import Doubt
from irstep.pipeline.program.program import Program, ProgramText
from irstep.pipeline.program.programs import Programs

__all__ = ["Blobs", "Doubt", "Program", "ProgramText", "Programs"]
