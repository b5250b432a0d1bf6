"""Explain each failure: the error, the op, the pass that failed and the pass that introduced the op.

example: irstep why failed.log --markdown
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from irstep.analysis.why import Explanation, explain_all, outcome_of
from irstep.pipeline.log import Log
from irstep.questions.question import Question, flag
from irstep.report.listing import Line, line, paragraph
from irstep.report.why import NO_FAILURE, why_as_json, why_as_markdown, why_lines


class Verdict(NamedTuple):
    """How the compile ended."""

    outcome: str
    failures: list[Explanation]


@dataclass(frozen=True)
class Why(Question[Verdict]):
    markdown: bool = flag("print the body of a bug report")

    is_prose = True

    @property
    def title(self) -> str:
        return "Why"

    def answer(self, log: Log) -> Verdict:
        explanations = list(explain_all(log))
        return Verdict(outcome_of([each.failure for each in explanations]), explanations)

    def lines(self, answer: Verdict) -> Iterable[Line]:
        if self.markdown:
            return paragraph(why_as_markdown(answer.failures))
        return _lines(answer.failures)

    def as_json(self, answer: Verdict) -> dict[str, object]:
        return why_as_json(answer.failures)


def _lines(explanations: list[Explanation]) -> Iterator[Line]:
    if not explanations:
        yield line((NO_FAILURE, "dim"))
    for number, explanation in enumerate(explanations, 1):
        yield from why_lines(explanation, number)
