"""Explain each failure: the error, the op, the pass that failed and the pass that introduced the op.

example: irstep why failed.log --markdown
"""

from collections.abc import Iterable
from dataclasses import dataclass

from irstep.analysis.why import Verdict, verdict_on
from irstep.pipeline.log import Log
from irstep.questions.question import Question, flag
from irstep.report.listing import Line, paragraph
from irstep.report.why import bug_report, verdict_lines, why_as_json

__all__ = ["Verdict", "Why"]


@dataclass(frozen=True)
class Why(Question[Verdict]):
    markdown: bool = flag("print the body of a bug report")

    is_prose = True

    @property
    def title(self) -> str:
        return "Why"

    def answer(self, log: Log) -> Verdict:
        return verdict_on(log)

    def lines(self, answer: Verdict) -> Iterable[Line]:
        return paragraph(bug_report(answer)) if self.markdown else verdict_lines(answer)

    def as_json(self, answer: Verdict) -> dict[str, object]:
        return why_as_json(answer)
