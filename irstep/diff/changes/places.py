"""What locations say about where an added op came from. A rewrite gives its ops the location of the op it replaces."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from irstep.certainty import Certainty
from irstep.diff.changes.diff_side import DiffSide

_NOWHERE = (b"", b"unknown)")


class Locations(NamedTuple):
    """For each line of each side, its text from the first ` loc(` on, or nothing."""

    before: Sequence[bytes]
    after: Sequence[bytes]
    proof: Certainty = Certainty.PROVEN_BY_LOG
    """What an origin is worth that they name."""


class Places:
    """A location that one op had names that op. A location that several had only rules out all the others."""

    def __init__(self, before: DiffSide, after: DiffSide, locations: Locations | None) -> None:
        self.proof = locations.proof if locations else Certainty.INFERRED
        self._before = _by_op(before, locations.before) if locations else {}
        self._after = _by_op(after, locations.after) if locations else {}
        self._holders: dict[bytes, list[int]] = {}
        for op, place in self._before.items():
            is_part_of_its_parent = self._before.get(before.program.parents[op]) == place
            if not is_part_of_its_parent and op not in before.bridges:
                self._holders.setdefault(place, []).append(op)

    def __bool__(self) -> bool:
        return bool(self._holders)

    def left_no_trace(self, op: int) -> bool:
        """Whether the op had a location of its own, and no op has it now."""
        place = self.of_before(op)
        return self._holders.get(place) == [op] and place not in self._places_after

    @cached_property
    def _places_after(self) -> set[bytes]:
        return set(self._after.values())

    def only_holder(self, added: int) -> int | None:
        """The op before that had the added op's location, if no other had."""
        holders = self._holders.get(self._after.get(added, b""), ())
        return holders[0] if len(holders) == 1 else None

    def pattern(self, removed: Sequence[int], added: Sequence[int]) -> tuple[int, ...]:
        """Which of the ops share a location."""
        if not self:
            return ()
        numbers: dict[bytes | None, int] = {}
        places = [*map(self._before.get, removed), *map(self._after.get, added)]
        return tuple(numbers.setdefault(place, len(numbers)) for place in places)

    def of_before(self, op: int) -> bytes:
        return self._before.get(op, b"")

    def rules_out(self, place: bytes, added: int) -> bool:
        """Whether the added op has a location that several ops had, but not those at `place`."""
        own = self._after.get(added, place)
        return own != place and len(self._holders.get(own, ())) > 1


def _by_op(side: DiffSide, locations: Sequence[bytes]) -> dict[int, bytes]:
    """An op's own location is the last one on its last line."""
    program = side.program
    found = ((op, locations[program.last_line(op)].rpartition(b" loc(")[2]) for op in program.ops)
    return {op: place for op, place in found if place not in _NOWHERE}
