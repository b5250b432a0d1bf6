"""Spends the page's bytes: first on the steps that the failure names, then on other diffs, last on folded lines."""

from collections.abc import Sequence

from irstep.export.sections import step_section
from irstep.export.table import Piece
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step
from irstep.report.listing import Target

_BESIDE_A_SECTION = 4000
"""At most: its timeline row, and the section and row of the stretch that it cuts in two."""
_MOST_MISSES = 10


def choose_sections(log: Log, steps: Sequence[Step], named: list[Target], room: int) -> dict[int, str]:
    """The HTML of each step that fits in `room` bytes, by its number."""
    chosen: dict[int, list[Piece]] = {}
    spare_for_folds = room
    misses = 0
    for step in log.through(_most_wanted_first(log, steps, named)):
        own = [target for target in named if target.step == step.number]
        pieces = step_section(log, step, own, min(room, spare_for_folds))
        if _size(pieces) > room and (own or log.status(step) == "failed"):
            pieces = step_section(log, step, own, 0, brief=True)
        if _size(pieces) <= room:
            chosen[step.number] = pieces
            room -= _size(pieces)
            spare_for_folds -= sum(len(piece.fuller or "") for piece in pieces)
            continue
        misses += 1
        if misses == _MOST_MISSES:
            break  # The page is as good as full, and each further try costs a diff.
    return _with_folds_filled(chosen, room)


def _most_wanted_first(log: Log, steps: Sequence[Step], named: list[Target]) -> list[Step]:
    """After the named and the failed steps come those nearest to the failure, as they set the scene for it."""
    ranks = {number: rank for rank, number in enumerate(dict.fromkeys(target.step for target in named))}
    failure = named[0].step if named else 0

    def urgency(step: Step) -> tuple[int, bool, int]:
        return ranks.get(step.number, len(ranks)), log.status(step) != "failed", abs(step.number - failure)

    return sorted((step for step in steps if step.number in ranks or log.status(step) != "unchanged"), key=urgency)


def _with_folds_filled(chosen: dict[int, list[Piece]], room: int) -> dict[int, str]:
    sections = {}
    for number, pieces in chosen.items():
        parts = []
        for html, fuller in pieces:
            extra = len(fuller.encode()) - len(html.encode()) if fuller else 0
            if fuller and extra <= room:
                parts.append(fuller)
                room -= extra
            else:
                parts.append(html)
        sections[number] = "".join(parts)
    return sections


def _size(pieces: list[Piece]) -> int:
    return _BESIDE_A_SECTION + sum(len(piece.html.encode()) for piece in pieces)
