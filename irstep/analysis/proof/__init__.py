"""What a rerun or a trace adds to a step's changes: proof of what became what, and the pattern that did it."""

from irstep.analysis.proof.explain import Explained, explain

__all__ = ["Explained", "explain"]
