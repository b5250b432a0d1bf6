"""What locations say about where an added op came from. A rewrite gives its ops the location of the op it replaces."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from irstep.certainty import Certainty
from irstep.diff.changes.borrowed import Borrowers
from irstep.diff.changes.diff_side import DiffSide
from irstep.diff.sequences import align
from irstep.ir.locations import own_location
from irstep.syntax.tokens import STRING

_PART = re.compile(STRING + rb"(?::\d+)*")
"""A position, or a name."""


class Locations(NamedTuple):
    """For each line of each side, its text from the first ` loc(` on, or nothing."""

    before: list[bytes]
    after: list[bytes]
    proof: Certainty = Certainty.PROVEN_BY_LOG
    """What an origin is worth that they name."""


class Places:
    """A location that one op had names that op. A location that several had only narrows the choice to them.

    A new op whose location the dataflow contradicts is taken to have none.
    """

    def __init__(self, before: DiffSide, after: DiffSide, locations: Locations | None) -> None:
        self.proof = locations.proof if locations else Certainty.INFERRED
        self._before = _by_op(before, locations.before) if locations else {}
        self._after = _by_op(after, locations.after) if locations else {}
        self._sides = before, after
        self._holders: dict[bytes, list[int]] = {}
        for op, place in self._before.items():
            # A function that was outlined takes the location of its main op, which remains an op of its own.
            parent = before.program.parents[op]
            is_part_of_its_parent = self._before.get(parent) == place and not before.is_function(parent)
            if not is_part_of_its_parent and op not in before.bridges:
                self._holders.setdefault(place, []).append(op)
        self._places_after = set(self._after.values())
        holders = {op: holder for op in self._after if (holder := self.only_holder(op)) is not None}
        self._borrowers = Borrowers(before, after, holders)
        for op in self._borrowers.ops:
            del self._after[op]

    def __bool__(self) -> bool:
        return bool(self._holders)

    def left_no_trace(self, op: int) -> bool:
        """Whether the op had a location of its own, and no op has it now or does its work under another."""
        place = self._before.get(op, b"")
        if self._holders.get(place) != [op] or place in self._places_after or op in self._borrowers.lived_on:
            return False
        parts = _PART.findall(place)
        return not (parts and self._parts_of_new_places.issuperset(parts))

    @cached_property
    def _parts_of_new_places(self) -> set[bytes]:
        """A pattern that matches several ops may fuse their locations, and the inliner wraps them in a call site."""
        return {part for place in self._places_after.difference(self._holders) for part in _PART.findall(place)}

    def only_holder(self, added: int) -> int | None:
        """The op before that had the added op's location, if no other had."""
        holders = self._holders.get(self._after.get(added, b""), ())
        return holders[0] if len(holders) == 1 else None

    def split(self, removed: list[int], added: list[int]) -> Iterator[tuple[list[int], list[int]]]:
        """Cuts a gap in parts, wherever the ops of both sides go from the same one location on to the same next."""
        shared = set(map(self._before.get, removed)).intersection(map(self._after.get, added)) - {None}
        starts_before, places_before = _stretches(removed, self._before, shared, self._sides[0])
        starts_after, places_after = _stretches(added, self._after, shared, self._sides[1])
        matched = list(align(places_before, places_after)) if shared else []
        borders = [
            (starts_before[index_before], starts_after[index_after])
            for previous, (index_before, index_after) in pairwise(matched)
            if previous == (index_before - 1, index_after - 1)
        ]
        for (start_before, start_after), (stop_before, stop_after) in pairwise([(0, 0), *borders, (None, None)]):
            yield removed[start_before:stop_before], added[start_after:stop_after]

    def only_holders_among(self, removed: list[int], added: list[int]) -> dict[int, int]:
        """For each added op, the one of these removed ops that had its location."""
        counts = Counter(map(self._before.get, removed))
        holders = {self._before[op]: op for op in removed if op in self._before and counts[self._before[op]] == 1}
        return {op: holders[self._after[op]] for op in added if self._after.get(op) in holders}


def _stretches(
    ops: list[int], places: dict[int, bytes], wanted: Container[bytes | None], side: DiffSide
) -> tuple[list[int], list[bytes]]:
    """Where each stretch of ops with one location starts, and that location. Constants go with the op below."""
    starts: list[int] = []
    found: list[bytes] = []
    after_last = 0
    for index, op in enumerate(ops):
        if places.get(op) in wanted and not side.is_constant(op):
            if found[-1:] != [places[op]]:
                starts.append(after_last)
                found.append(places[op])
            after_last = index + 1
    return starts, found


def _by_op(side: DiffSide, locations: Sequence[bytes]) -> dict[int, bytes]:
    """An op with regions has its location on its last line."""
    program = side.program
    return {op: place for op in program.ops if (place := own_location(locations[program.last_line(op)]))}
