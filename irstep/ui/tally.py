"""What a step counts for in the closed row that hides it."""

from collections.abc import Iterable
from typing import NamedTuple


class Tally(NamedTuple):
    """The figures of one step, or their sums. A step that runs others counts only what it adds to theirs."""

    steps: int = 0
    notable: int = 0
    """The steps that must not be folded away as unchanged."""
    failures: int = 0
    errors: int = 0
    warnings: int = 0
    new_differences: int = 0
    growth: int = 0
    seconds: float = 0
    shared_seconds: float = 0
    """Equal shares of the times that the report gives only for all executions of a pass together."""


def total_of(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))
