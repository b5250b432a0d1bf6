"""Follow one op: the step that created it and from what, each step that changed it, and what it became.

example: irstep history forward.log 7 12
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from irstep.analysis.history import Kind, Moment, history
from irstep.certainty import Certainty
from irstep.pipeline.log import Log
from irstep.questions.question import InApp, Question, flag, positional
from irstep.report.listing import Line, Target, how_sure, line

_ROLES = {"created": "added", "changed": "changed", "moved": "moved", "replaced": "removed", "erased": "removed"}
_ENDINGS = ("replaced", "erased", "last seen")
_MARGIN = " " * 16


class Event(NamedTuple):
    """What one step did to the op."""

    step: int
    pass_name: str
    kind: Kind
    op: str
    text: str
    line: int | None
    """From 1, in the IR after the step; for an op that ends here, before it."""
    related: tuple[str, ...]
    """The op that it was made from, or the ops that it became."""
    certainty: Certainty
    """Of the link to the related ops."""
    pattern: str | None
    position: str | None

    @property
    def inferred(self) -> bool:
        return not self.certainty.is_proven


@dataclass(frozen=True)
class History(Question[list[Event]]):
    step: int = positional("STEP", "a step that shows the op", int, in_app=InApp.SELECTED_STEP)
    line: int = positional("LINE", "counted in what `irstep show LOG STEP` prints", int, in_app=InApp.CURSOR_LINE)
    before: bool = flag("LINE is in the IR before the step", in_app=InApp.CURSOR_IS_BEFORE)

    needs_steps = True

    @property
    def title(self) -> str:
        return "History"

    def answer(self, log: Log) -> list[Event]:
        return [_event(moment) for moment in history(log, log.step(self.step), self.line, self.before)]

    def lines(self, answer: list[Event]) -> Iterator[Line]:
        name_width = max((len(event.pass_name) for event in answer), default=0)
        for event in answer:
            yield from _event_lines(event, name_width)

    def as_json(self, answer: list[Event]) -> dict[str, object]:
        events = [{**each._asdict(), "certainty": each.certainty.value, "inferred": each.inferred} for each in answer]
        for event in events:
            event["pass"] = event.pop("pass_name")
        return {"events": events}


def _event(moment: Moment) -> Event:
    return Event(
        moment.step.number,
        moment.step.label,
        moment.kind,
        moment.op,
        moment.text,
        moment.line,
        moment.related,
        moment.certainty,
        moment.pattern,
        moment.position,
    )


def _event_lines(event: Event, name_width: int) -> Iterator[Line]:
    target = Target(event.step, event.line, before=event.kind in _ENDINGS)
    yield line(
        (f"{event.step:>5} ", "dim"),
        (f"{event.kind:<9} ", _ROLES.get(event.kind, "dim")),
        (f"{event.pass_name:<{name_width}}  ", "heading"),
        (event.text, "code"),
        target=target,
    )
    for label, value in (("by pattern", event.pattern), ("at", event.position)):
        if value:
            yield line((f"{_MARGIN}{label} ", "dim"), value, target=target)
    verb = "from" if event.kind == "created" else "became"
    relation = verb + how_sure(event.certainty)[0].removeprefix(" ")
    for text in event.related:
        yield line((f"{_MARGIN}{relation} ", "dim"), (text, "code"), target=target)
