"""Leaves out the layers of a model that are far from an op. What a pass did to the op does not depend on them.

    the model:   head  0 1 2 ... 37 38 39 [40] 41 42 43 ... 78 79  tail
    the window:  head  0 1       37 38 39 [40] 41 42 43     78 79  tail

Both sides lose as many layers, and those below a cut are made to read from those above it. So it is a model too.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from irstep.analysis.history.excerpts import Excerpt
from irstep.ir.repeats import FEWEST_LAYERS, copies_around, repeats
from irstep.ir.text import IrText, ir_text
from irstep.syntax.language import MLIR
from irstep.syntax.tokens import VALUE

_FEWEST_LINES = 2000
_KEPT_AT_EACH_END = 2
_KEPT_BESIDE_THE_OP = 3
_VALUE = re.compile(VALUE)
_OUTERMOST_OP = re.compile(rb"\n  %")


def windows(near: Excerpt, far: Excerpt, ops: Sequence[int]) -> tuple[Excerpt, Excerpt]:
    """The two functions around these ops of `near`, or else whole."""
    near_layers = _layers(near.ir)
    far_layers = near_layers and _layers(far.ir)
    # Where a pass treats the first or the last layer differently, that one counts on one side only.
    if not far_layers or abs(len(near_layers) - len(far_layers)) > 1:
        return near, far
    own = [(op - near_layers.start) // near_layers.step for op in (min(ops), max(ops))]
    if own[0] < 0 or own[1] >= len(near_layers):
        return near, far
    count = min(len(near_layers), len(far_layers))
    above = range(_KEPT_AT_EACH_END, own[0] - _KEPT_BESIDE_THE_OP)
    below = range(own[1] + _KEPT_BESIDE_THE_OP + 1, count - _KEPT_AT_EACH_END)
    found = _without(near, near_layers, above, below), _without(far, far_layers, above, below)
    # A layer may read from further back than the one above it, or the function may return a value of each.
    return (near, far) if any(map(_reads_what_was_left_out, found)) else found


@lru_cache(maxsize=2)
def _layers(ir: IrText) -> range:
    """The line on which each starts. Locations rule it out, since one is a proof only if no other op has it."""
    if ir.language is not MLIR or len(ir.lines) < _FEWEST_LINES or ir.has_locations:
        return range(0)
    text = ir.text.translate(None, b"0123456789")
    found = repeats(text)
    first_op = _OUTERMOST_OP.search(text, found.start + found.step) if found else None
    found = copies_around(text, first_op.start() + 1, found.step) if first_op else range(0)
    if len(found) < FEWEST_LAYERS:
        return range(0)
    start = text.count(b"\n", 0, found.start)
    length = text.count(b"\n", found[0], found[1])
    return range(start, start + len(found) * length, length)


def _without(function: Excerpt, layers: range, *left_out: range) -> Excerpt:
    lines = function.lines

    def text_of(start: int, stop: int) -> bytes:
        return lines.text[lines.offset(start) : lines.offset(stop)]

    def names_above(line: int) -> list[bytes]:
        return _VALUE.findall(text_of(line - layers.step, line))

    cuts = [(layers[each.start], layers[each.stop]) for each in left_out if each]
    starts = [0, *(stop for _, stop in cuts)]
    stops = [*(start for start, _ in cuts), len(lines)]
    parts = [text_of(0, stops[0])]
    for (cut, start), stop in zip(cuts, stops[1:], strict=True):
        renamed = dict(zip(names_above(start), names_above(cut), strict=False))
        parts.append(_renamed(text_of(start, stop), renamed))
    kept = [line for start, stop in zip(starts, stops, strict=True) for line in range(start, stop)]
    return replace(function, ir=ir_text(b"".join(parts), MLIR, spliced=True), cut_from=(function, kept))


def _renamed(text: bytes, names: dict[bytes, bytes]) -> bytes:
    return _VALUE.sub(lambda found: names.get(found[0], found[0]), text)


def _reads_what_was_left_out(window: Excerpt) -> bool:
    return any(value < 0 for value in window.ir.parsed.uses)
