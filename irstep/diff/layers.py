"""Matches a model's repeated layers once.

    the model:        head  0 1 2 3 4 5 ... 118 119  tail
    what is matched:  head  0 1 2 3         118 119  tail

The layers that were left out then get the pairs of layer 2. Only the matcher takes this short cut: every line is still
compared with its partner afterwards, so a change in a single layer shows.
"""

import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from itertools import compress, pairwise

from irstep.diff.match import match
from irstep.diff.pairs import Pairs
from irstep.diff.side import MatchSide
from irstep.ir.repeats import FEWEST_LAYERS, copies_around, repeats

_FEWEST_LINES = 2000
_TEMPLATE = 2
_FIRST_LEFT_OUT = 4
_KEPT_AT_THE_END = 2


def match_by_layers(pairs: Pairs, locations: Sequence[list[bytes]]) -> bool:
    """Tells whether the sides repeat, and repeat alike. If not, it pairs nothing."""
    before = _find_layers(pairs.before)
    after = before and _find_layers(pairs.after)
    # Where a pass treats the first or the last layer differently, that one counts on one side only.
    if not before or not after or abs(before.count - after.count) > 2:
        return False
    left_out = min(before.count, after.count) - _FIRST_LEFT_OUT - _KEPT_AT_THE_END
    short = Pairs(before.shortened(left_out), after.shortened(left_out))
    match(short, locations)
    partners = _for_every_layer(short, before, after, left_out)
    if not partners:
        return False
    template, last_copy = (
        _differences(pairs, partners, before.lines_of(layer), locations) for layer in (_TEMPLATE, _TEMPLATE + left_out)
    )
    if template != last_copy:  # As when the pass removed a layer, so that each copy faces its neighbour's weights.
        return False
    pairs.link(list(partners), list(partners.values()))
    return True


class _Layers:
    """The lines of one side that repeat: `count` times `length` lines from `start` on."""

    def __init__(self, side: MatchSide, start: int, length: int, count: int, weights: set[int]) -> None:
        self.count = count
        self._side = side
        self._start = start
        self._length = length
        self._weights = weights
        """Constants that differ from layer to layer. Passes move them far, so each is matched by itself."""
        owners = side.program.owners
        self._values_per_layer = bisect_left(owners, start + length) - bisect_left(owners, start)

    def lines_of(self, layer: int, count: int = 1) -> range:
        return range(self._start + layer * self._length, self._start + (layer + count) * self._length)

    def layer_of(self, value: int) -> int | None:
        if value < 0 or value in self._weights:
            return None
        layer = (self._side.program.owner(value) - self._start) // self._length
        return layer if 0 <= layer < self.count else None

    def stride(self, value: int) -> int:
        """How far it is from a line, or a value, to the same one in the next layer."""
        return self._length if value < self._side.program.size else self._values_per_layer

    def is_regular(self) -> bool:
        """Whether each layer is made of whole ops, in one region, and defines as many values as the others."""
        program = self._side.program
        starts = self.lines_of(0, self.count)[:: self._length]
        first_values = [bisect_left(program.owners, line) for line in (*starts, starts.stop)]
        value_counts = {second - first for first, second in pairwise(first_values)}
        return len(value_counts) == 1 and len({program.parents[line] for line in starts}) == 1

    def shortened(self, left_out: int) -> MatchSide:
        """The side without those layers. Lines keep their numbers, and the layers below read from those above."""
        side = self._side
        gone = self.lines_of(_FIRST_LEFT_OUT, left_out)
        program = copy(side.program)
        weights = sorted(filter(gone.__contains__, self._weights))
        ops = program.ops
        program.ops = [*ops[: bisect_left(ops, gone.start)], *weights, *ops[bisect_left(ops, gone.stop) :]]
        program.parts = {op: program.parts[op] for op in program.ops if op in program.parts}

        def bridged(value: int) -> int:
            is_gone = self.layer_of(value) is not None and program.owner(value) in gone
            return value - left_out * self.stride(value) if is_gone else value

        below = [tuple(map(bridged, operands)) for operands in program.operands[gone.stop :]]
        program.operands = [*program.operands[: gone.start], *[()] * len(gone), *below]
        return MatchSide(program, side.names, side.line_keys, side.is_generic)


def _find_layers(side: MatchSide) -> _Layers | None:
    """The shortest stretch that repeats all through the middle of the text."""
    program = side.program
    if len(program.ops) < _FEWEST_LINES:
        return None
    # As a string with one character for each line, so that `find` does the search.
    counts = Counter(program.shapes)
    rare = {shape for shape, count in counts.items() if count < FEWEST_LAYERS}
    letters: dict[bytes, str] = {}
    letter_of = {
        shape: letters.setdefault(shape.name if shape in rare else shape.text, chr(len(letters) % sys.maxunicode))
        for shape in counts
    }
    text = "".join(map(letter_of.__getitem__, program.shapes))
    found = repeats(text)
    if not found:
        return None
    outermost_op = min(range(found[1], found[2]), key=program.parents.__getitem__)
    found = copies_around(text, outermost_op, found.step)
    weights = set(filter(side.is_leaf, compress(range(program.size), map(rare.__contains__, program.shapes))))
    layers = _Layers(side, found.start, found.step, len(found), weights)
    return layers if layers.count >= FEWEST_LAYERS and layers.is_regular() else None


def _for_every_layer(short: Pairs, before: _Layers, after: _Layers, left_out: int) -> dict[int, int] | None:
    """Each line's or value's partner after. None if the layers that were matched do not agree."""

    def closed_up(layers: _Layers, value: int, layer: int) -> int:
        """Its number if the layers that were left out had never been there."""
        return value - left_out * layers.stride(value) if layer >= _FIRST_LEFT_OUT else value

    found = []
    by_layer: defaultdict[int, set[tuple[int, int]]] = defaultdict(set)
    for old, new in short.before.partners.items():
        old_layer = before.layer_of(old)
        new_layer = after.layer_of(new)
        if old_layer is None or new_layer is None:
            found.append((old, new))
        else:
            by_layer[old_layer].add((closed_up(before, old, old_layer), closed_up(after, new, new_layer)))
    one_layer_on = {(old + before.stride(old), new + after.stride(new)) for old, new in by_layer[_TEMPLATE]}
    if by_layer[_TEMPLATE + 1] != one_layer_on:
        return None
    for layer, of_layer in by_layer.items():
        first = left_out if layer > _TEMPLATE else 0
        last = left_out if layer >= _TEMPLATE else 0
        for old, new in of_layer:
            found += zip(_copies(before, old, first, last), _copies(after, new, first, last), strict=True)
    partners = dict(found)
    return partners if len(set(partners.values())) == len(partners) == len(found) else None


def _copies(layers: _Layers, value: int, first: int, last: int) -> range:
    """The same value from `first` to `last` layers further on."""
    stride = layers.stride(value)
    return range(value + first * stride, value + (last + 1) * stride, stride)


def _differences(
    pairs: Pairs, partners: dict[int, int], lines: range, locations: Sequence[list[bytes]]
) -> list[tuple[bool, ...] | None]:
    """For each of these lines before, in what ways it differs from its partner."""
    before = pairs.before.program
    after = pairs.after.program

    def differences(old: int, new: int) -> tuple[bool, ...]:
        is_edited = before.shapes[old] is not after.shapes[new]
        has_moved_in_source = bool(locations) and locations[0][old] != locations[1][new]
        operands = zip(before.operands[old], after.operands[new], strict=False)
        is_rewired = (partners.get(old_value) != new_value for old_value, new_value in operands)
        return is_edited, has_moved_in_source, *is_rewired

    return [differences(line, partners[line]) if line in partners else None for line in lines]
