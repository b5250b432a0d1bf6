"""A replayed step: each attempt that changed the IR, with its diff."""

from collections.abc import Iterator, Sequence

from irstep.analysis.replay import Effect
from irstep.log.actions import Execution
from irstep.report.document import Document, Options
from irstep.report.listing import BLANK, Line, counted, line
from irstep.report.patterns import attempt_lines
from irstep.report.step_view import complete, unified_lines


def replay_lines(execution: Execution, effects: Sequence[Effect] | None) -> Iterator[Line]:
    """`effects` is None if the step could not be replayed."""
    if effects is None:
        yield from attempt_lines(execution, None, declined=True)
        return
    titles = attempt_lines(execution, {effect.attempt for effect in effects}, declined=False)
    for title, effect in zip(titles, effects, strict=True):
        document = Document(effect.sides, ("", ""), [], Options("unified"))
        complete(document, effect.sides)
        yield from (title, *unified_lines(document, locations=False), BLANK)
    changed = sum(effect.attempt > 0 for effect in effects)
    yield line((f"{changed} of {counted(len(execution.attempts), 'attempt')} changed the IR.", "heading"))


def replay_as_json(execution: Execution, effects: Sequence[Effect], problem: str | None) -> dict[str, object]:
    changed = {effect.attempt for effect in effects}
    attempts = [
        {
            "attempt": number,
            "pattern": each.pattern or None,
            "root": each.op,
            "changed": None if problem else number in changed,
        }
        for number, each in enumerate(execution.attempts, 1)
    ]
    rewrites = [
        {
            "attempt": attempt,
            "before": (sides.before or b"").decode(errors="replace"),
            "after": (sides.after or b"").decode(errors="replace"),
            "ops": diff.ops,
            "rows": list(diff.rows()),
        }
        for attempt, sides in effects
        if not problem and (diff := sides.diff())
    ]
    return {"replayed": not problem, "problem": problem, "attempts": attempts, "rewrites": rewrites}
