"""Explains how a compile ended: each failure, the op at fault, what caused it and where that came from."""

from irstep.analysis.why.answer import Explanation, Origin, Outcome, Verdict
from irstep.analysis.why.explain import explain_all, verdict_on
from irstep.analysis.why.suspects import suspect_lines

__all__ = ["Explanation", "Origin", "Outcome", "Verdict", "explain_all", "suspect_lines", "verdict_on"]
