"""A step by itself: its input as a valid file, and the pipeline that runs just its pass."""

from typing import NamedTuple


class Reproducer(NamedTuple):
    """All that a compiler needs to do a step again."""

    text: bytes
    pipeline: str
    warnings: tuple[str, ...] = ()
    """Why it may not give the logged result."""
    flags: tuple[str, ...] = ()
    """irstep's own: none is taken from the log."""
