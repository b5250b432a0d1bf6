"""List the steps where the number of matches of a regular expression rises or falls. Only IR is searched.

example: irstep find forward.log '\\bf64\\b'
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from irstep.analysis.counting import compile_pattern, measure_steps
from irstep.pipeline.log import Log
from irstep.pipeline.versions import Version
from irstep.questions.question import InApp, Question, positional
from irstep.report.listing import Line, Part, Target, line


class Found(NamedTuple):
    """A step that changed the number of matches."""

    step: int
    pass_name: str
    target: str
    before: int | None
    """None where the log does not show the IR before the step."""
    after: int
    depth: int
    """How many passes the step ran inside of."""


@dataclass(frozen=True)
class Find(Question[list[Found]]):
    pattern: str = positional("REGEX", "aliases are written out, so each use of one counts", in_app=InApp.TYPED)

    reads_every_status = True

    def __post_init__(self) -> None:
        compile_pattern(self.pattern)

    @property
    def title(self) -> str:
        return f"Steps that change the count of {self.pattern}"

    def answer(self, log: Log) -> list[Found]:
        return list(self._search(log))

    def lines_as_found(self, log: Log) -> Iterator[Line]:
        return self.lines(self._search(log))

    def lines(self, answer: Iterable[Found]) -> Iterator[Line]:
        is_empty = True
        for found in answer:
            is_empty = False
            yield _line(found)
        if is_empty:
            yield line(("No dump has a match.", "dim"))

    def as_json(self, answer: list[Found]) -> dict[str, object]:
        steps = [
            {
                "step": each.step,
                "pass": each.pass_name,
                "target": each.target,
                "before": each.before,
                "after": each.after,
            }
            for each in answer
        ]
        return {"steps": steps}

    def _search(self, log: Log) -> Iterator[Found]:
        compiled = compile_pattern(self.pattern)

        def count(version: Version) -> int:
            return len(compiled.findall(log.texts.expanded(version)))

        for step, before, after in measure_steps(log, count):
            if (before or 0) != after:
                yield Found(step.number, step.label, step.target, before, after, step.depth)


def _line(found: Found) -> Line:
    before = "?" if found.before is None else found.before
    return line(
        (f"{found.step:>5} ", "dim"),
        _rise(found),
        f"{before:>6} -> {found.after:<6} ",
        (f"{'  ' * found.depth}{found.pass_name}  ", "heading"),
        (found.target, "dim"),
        target=Target(found.step),
    )


def _rise(found: Found) -> Part:
    if found.before is None:
        return " already ", "dim"
    rise = found.after - found.before
    return f"{rise:>+8} ", "added" if rise > 0 else "removed"
