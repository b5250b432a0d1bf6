"""A replayed step: each attempt that changed the IR, with its diff."""

from collections.abc import Iterator, Sequence

from irstep.analysis.replay import Effect, Replay
from irstep.analysis.sides import Sides
from irstep.report.document import Document, Options
from irstep.report.listing import BLANK, Line, counted, line
from irstep.report.patterns import attempt_lines
from irstep.report.step_view import complete, unified_lines


def replay_lines(replay: Replay, effects: Sequence[Effect], problem: str | None) -> Iterator[Line]:
    """With a problem, the effects are those found before it."""
    if problem and not effects:
        yield from attempt_lines(replay.execution, None, declined=True)
        return
    titles = attempt_lines(replay.execution, {effect.attempt for effect in effects}, declined=False)
    for title, effect in zip(titles, effects, strict=True):
        yield title
        yield from rewrite_diff_lines(effect.sides)
        yield BLANK
    changed = sum(effect.attempt > 0 for effect in effects)
    which = "the first " if problem else ""
    yield line((f"{changed} of {which}{counted(replay.replayed, 'attempt')} changed the IR.", "heading"))


def rewrite_diff_lines(sides: Sides) -> Iterator[Line]:
    document = Document(sides, ("", ""), [], Options("unified"))
    complete(document, sides)
    return unified_lines(document, locations=False)


def replay_as_json(replay: Replay, effects: Sequence[Effect], problem: str | None) -> dict[str, object]:
    changed = {effect.attempt for effect in effects}
    attempts = [
        {
            "attempt": number,
            "pattern": each.pattern or None,
            "root": each.op,
            "changed": number in changed if number <= replay.replayed else None,
        }
        for number, each in enumerate(replay.execution.attempts, 1)
    ]
    rewrites = [effect_as_json(effect) for effect in effects]
    return {"replayed": not problem, "problem": problem, "attempts": attempts, "rewrites": rewrites}


def effect_as_json(effect: Effect) -> dict[str, object]:
    diff = effect.sides.diff()
    assert diff and effect.sides.before is not None and effect.sides.after is not None
    return {
        "attempt": effect.attempt,
        "before": effect.sides.before.decode(errors="replace"),
        "after": effect.sides.after.decode(errors="replace"),
        "ops": diff.ops,
        "rows": list(diff.rows()),
    }
