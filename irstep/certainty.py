"""How sure an answer is. Every answer that could be a guess carries this, and every view shows it in the same words."""

from enum import Enum


class Certainty(Enum):
    """From the surest to the least sure. The value is what users read, and what JSON holds."""

    PROVEN_BY_LOG = "proven by the log"
    PROVEN_BY_RERUN = "proven by a rerun"
    INFERRED = "inferred"

    @property
    def is_proven(self) -> bool:
        return self is not Certainty.INFERRED


def least_sure(*links: Certainty) -> Certainty:
    """A conclusion is as sure as its weakest link."""
    return max(links, key=list(Certainty).index)
