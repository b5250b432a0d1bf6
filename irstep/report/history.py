"""An op's history."""

from collections.abc import Iterator, Sequence

from irstep.analysis.history import Moment
from irstep.report.listing import Line, Target, line

_ROLES = {"created": "added", "changed": "changed", "moved": "moved", "replaced": "removed", "erased": "removed"}


def history_lines(moments: Sequence[Moment]) -> Iterator[Line]:
    width = max((len(moment.step.label) for moment in moments), default=0)
    for moment in moments:
        target = Target(moment.step.number, moment.line, before=moment.kind in ("replaced", "erased", "last seen"))
        yield line(
            (f"{moment.step.number:>5} ", "dim"),
            (f"{moment.kind:<9} ", _ROLES.get(moment.kind, "dim")),
            (f"{moment.step.label:<{width}}  ", "heading"),
            (moment.text, "code"),
            target=target,
        )
        margin = " " * 16
        for label, value in (("by pattern", moment.pattern), ("at", moment.position)):
            if value:
                yield line((f"{margin}{label} ", "dim"), value, target=target)
        several = len(moment.related) > 1 and moment.kind == "created"
        verb = ("from one of" if several else "from") if moment.kind == "created" else "became"
        for text in moment.related:
            yield line((f"{margin}{verb}{' (inferred)' * moment.inferred} ", "dim"), (text, "code"), target=target)


def history_as_json(moments: Sequence[Moment]) -> dict[str, object]:
    events = [{**moment._asdict(), "step": moment.step.number, "pass": moment.step.name} for moment in moments]
    return {"events": events}
