"""Tells apart ops that have the same name and symbol, such as initializers."""

from irstep.ir.units import likeness, masked_lines, symbols_in
from irstep.log.spans import Dump
from irstep.pipeline.texts import Texts
from irstep.pipeline.tracked_op import TrackedOp
from irstep.pipeline.versions import Version


def most_alike(
    texts: Texts, latest: TrackedOp | None, dump: Dump, candidates: list[TrackedOp]
) -> tuple[TrackedOp | None, bool]:
    """The op that shares most symbols with the dump, else most lines; and whether it took the lines to decide."""
    text = texts.ir(dump)
    symbols = symbols_in(text)
    for tracked in candidates:
        if tracked.symbols is None:
            piece = tracked.piece
            tracked.symbols = symbols_in(texts.ir(piece.dump), piece.start, piece.end)
    scores_by_symbols = [likeness(symbols, tracked.symbols or frozenset()) for tracked in candidates]
    most = max(scores_by_symbols)
    best = [tracked for tracked, score in zip(candidates, scores_by_symbols, strict=True) if score == most]
    if not most and not any(tracked.parent for tracked in best) and dump.body.op != "module":
        return None, False
    if len(best) == 1:
        return best[0], False
    lines = masked_lines(text)
    scores = {tracked: likeness(lines, masked_lines(texts.expanded(Version(tracked.piece)))) for tracked in best}
    return max(scores, key=lambda tracked: (scores[tracked], tracked is latest)), True
