"""Steps of real compilers whose locations tell which op became which. The tests hide them, and then compare."""

import lzma
import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from irstep.analysis.sides import sides_of
from irstep.diff.diff import Comparison
from irstep.ir.aliases import without_locations
from irstep.syntax.tokens import op_name
from tests.helpers import LOGS, read

OWN_LOCATION = re.compile(rb' loc\(("[^"]*":\d+:\d+)\)$')
BRIDGES = (b"torch_c.", b"builtin.unrealized")


class Percentages(NamedTuple):
    exact: float
    wrong: float


class Located(NamedTuple):
    """One step, with its locations."""

    before: bytes
    after: bytes

    def compared(self):
        return Comparison(self.before, self.after)

    def compared_without_locations(self):
        return Comparison(without_locations(self.before), without_locations(self.after))

    def origins(self):
        """For each new op with operands, the removed op whose location it has. Lines count from 0."""
        before = list(placed_ops(self.before))
        after = list(placed_ops(self.after))
        surviving = {(name, place) for _, name, place in after}
        counts = Counter(place for _, _, place in before)
        removed = {place: line for line, name, place in before if (name, place) not in surviving and counts[place] == 1}
        lines = self.after.split(b"\n")
        return {
            line: removed[place]
            for line, name, place in after
            if place in removed and not name.startswith(BRIDGES) and b"%" in lines[line].split(name, 1)[1]
        }

    def percentages(self):
        """With locations hidden: how many new ops are in a change with their source alone, or without it."""
        origins = self.origins()
        changes = self.compared_without_locations().changes
        true_sources = set(origins.values())
        credited = {}
        for change in (change for group in changes.groups for change in group.changes):
            credited.update(dict.fromkeys(change.after, true_sources.intersection(change.before)))
        exact = sum(credited.get(line) == {source} for line, source in origins.items())
        wrong = sum(source not in credited.get(line, ()) for line, source in origins.items())
        return Percentages(100 * exact / len(origins), 100 * wrong / len(origins))

    def line_after(self, text, which=0):
        return [number for number, line in enumerate(self.after.split(b"\n")) if text in line][which]

    def line_before(self, text, which=0):
        return [number for number, line in enumerate(self.before.split(b"\n")) if text in line][which]


def log_bytes(name):
    return lzma.decompress((LOGS / f"changes/{name}.log.xz").read_bytes())


@cache
def located(name):
    return step_in(log_bytes(name))


def step_in(text):
    log = read(text)
    sides = sides_of(log, log.step(1), blobs=False)
    return Located(sides.before, sides.after)


def placed_ops(text):
    """The first line, name and location of each op. An op with regions has its location on its last line."""
    lines = text.split(b"\n")
    opened = {}
    for number, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        first = number
        if line.lstrip().startswith(b"}"):
            first = opened.get(indent, number)
        elif line.endswith(b"{"):
            opened[indent] = number
        if (location := OWN_LOCATION.search(line)) and (name := op_name(lines[first])):
            yield first, name, location[1]


def titles(comparison):
    return {group.title: len(group.changes) for group in comparison.changes.groups}
