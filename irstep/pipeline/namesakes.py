"""Tells apart ops that have the same name and symbol, such as initializers."""

from irstep.ir.units import likeness, masked_lines, symbols_in
from irstep.log.spans import Dump
from irstep.pipeline.slots import Slot
from irstep.pipeline.texts import Texts
from irstep.pipeline.versions import Version


def most_alike(texts: Texts, latest: Slot | None, dump: Dump, candidates: list[Slot]) -> tuple[Slot | None, bool]:
    """The op that shares most symbols with the dump, else most lines; and whether it took the lines to decide."""
    text = texts.ir(dump)
    symbols = symbols_in(text)
    for slot in candidates:
        if slot.symbols is None:
            piece = slot.piece
            slot.symbols = symbols_in(texts.ir(piece.dump), piece.start, piece.end)
    scores_by_symbols = [likeness(symbols, slot.symbols or frozenset()) for slot in candidates]
    most = max(scores_by_symbols)
    best = [slot for slot, score in zip(candidates, scores_by_symbols, strict=True) if score == most]
    if not most and not any(slot.parent for slot in best) and dump.body.op != "module":
        return None, False
    if len(best) == 1:
        return best[0], False
    lines = masked_lines(text)
    scores = {slot: likeness(lines, masked_lines(texts.expanded(Version(slot.piece)))) for slot in best}
    return max(scores, key=lambda slot: (scores[slot], slot is latest)), True
