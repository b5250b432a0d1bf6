"""What one step's row says, fitted to the timeline's width."""

from irstep.report.listing import Part
from irstep.report.timeline import SIGNS, Row, count_parts, statistics_in_words, time_in_words
from irstep.ui.state import State
from irstep.ui.widgets.brush import width_of

_SEVERITY_SIGNS = {"error": "E", "warning": "W", "remark": "R"}
_NAME_ROLES = {"unchanged": "dim", "failed": "error"}
_DEEPEST_INDENT = 4
_ENOUGH_OF_A_NAME = 13
_ENOUGH_OF_A_TARGET = 10


def row_parts(row: Row, state: State, width: int) -> tuple[list[Part], list[Part]]:
    """The parts to set at the left and at the right. The op gives way first, then the figures, then the pass."""
    sign, sign_role = SIGNS[row.status]
    digits = len(str(len(state.steps.rows)))
    left: list[Part] = [(f"{row.number:>{digits}} ", "dim"), (f"{sign} ", sign_role)]
    if state.steps.starts_run(row):
        doubt = "" if row.certainty.is_proven else "?"
        left.append((f"run {row.run}{doubt}: ", "accent"))
    name = " " * min(row.depth, _DEEPEST_INDENT) + row.name.rpartition("::")[2]
    signs = _signs(row, state)
    room = width - width_of(left) - width_of(signs)
    figures = _figures(row, state, room - min(len(name), _ENOUGH_OF_A_NAME))
    room -= width_of(figures)
    if len(name) > room:
        name = name[: max(1, room - 1)] + "\u2026"
    left.append((name, _NAME_ROLES.get(row.status, "text")))
    if target := _target(row, room - len(name) - 1):
        left.append((f" {target}", "dim"))
    return left, figures + signs


def _target(row: Row, room: int) -> str:
    """Its end says the most, as in `main_dispatch_12`."""
    if len(row.target) <= room:
        return row.target
    op, _, symbol = row.target.partition(" ")
    short = symbol or op
    if len(short) <= room:
        return short
    return "\u2026" + short[1 - room :] if room >= _ENOUGH_OF_A_TARGET else ""


def _figures(row: Row, state: State, room: int) -> list[Part]:
    counts = state.steps.counts.get(row.number)
    measured = state.steps.figures.get(row.number)
    parts = count_parts(counts) if counts else []
    for words in (time_in_words(measured), *statistics_in_words(measured)):
        if words:
            parts.append((f" {words}", "dim"))
    while parts and width_of(parts) > room:
        parts.pop()
    if len(parts) == 1 and counts and counts.added and counts.removed:  # `+9` without its `-9` would mislead.
        return []
    return parts


def _signs(row: Row, state: State) -> list[Part]:
    signs: list[Part] = []
    if state.compared_run and row.number in state.compared_run.differing:
        signs.append((" \u2260", "changed"))
    if row.number == state.mark:
        signs.append((" base", "accent"))
    if row.severity:
        signs.append((f" {_SEVERITY_SIGNS[row.severity]}", row.severity))
    if row.traced:
        signs.append((" \u25c6", "dim"))
    return [*signs, (" ", "text")]
