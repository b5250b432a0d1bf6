"""The removed ops of one gap: which of them an added op may belong to, and what passing over the others costs."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, islice, product

from irstep.diff.changes import costs
from irstep.diff.changes.fit import Removed
from irstep.diff.changes.habits import Habits
from irstep.diff.changes.inputs import Origin, Origins
from irstep.diff.changes.likeness import Agreement, agreement, blob_name, full_name
from irstep.ir.shapes import Shape

_NEXT_OPS = 4
_LONGEST_CHAIN = 2
_MOST_NAMES = 200
"""Each is compared with each of the other side. Real gaps have far fewer."""


class RemovedOps:
    """They are known by their index."""

    def __init__(self, lines: Sequence[int], added: Sequence[int], origins: Origins, habits: Habits) -> None:
        self.lines = lines
        self._added = added
        self._origins = origins
        self._before = before = origins.before
        ops = list(map(before.program.op_of, lines))
        skip_costs = [self._skip_cost(line) for line in lines]
        vanishes = [habits.vanishes(op) if cost else 0.0 for op, cost in zip(ops, skip_costs, strict=True)]
        self.progress = [0, *accumulate(cost > 0 for cost in skip_costs)]
        """For each index, how many ops above it had work to do."""
        # Where fewer ops came than went, most of those that went must have become nothing.
        self._room = min(1.0, len(added) / max(1, self.progress[-1]))
        expected_costs = (cost * self._room * (1 - share) for cost, share in zip(skip_costs, vanishes, strict=True))
        self.skip_totals = [0.0, *accumulate(expected_costs)]
        self.start_costs = list(map(self._start_cost, ops, vanishes))
        self.usual_length = len(added) / max(1, self.progress[-1])
        self._described: dict[int, Removed] = {}
        self._by_name: dict[bytes, list[int]] = defaultdict(list)
        self._readers: dict[Origin, list[int]] = defaultdict(list)
        self._replaced_by: dict[int, list[int]] = defaultdict(list)
        self._namesakes: dict[bytes, list[int]] = {}
        for index, (line, op) in enumerate(zip(lines, ops, strict=True)):
            self._by_name[before.names[line]].append(index)
            for origin in origins.near_inputs(line):
                self._readers[origin].append(index)
            if op in origins.read_instead:
                self._replaced_by[origins.read_instead[op]].append(index)
        self._formulas = [] if any(map(origins.after.holds_ops, added)) else list(filter(before.has_scalar_body, ops))
        self._holders: dict[Shape, list[int]] = {}
        agreeing = self._agreeing_names()
        self.names_among_added = {removed for removed, _ in agreeing}
        self.names_among_removed = {added for _, added in agreeing}

    def __getitem__(self, index: int) -> Removed:
        if index not in self._described:
            self._described[index] = Removed(self.lines[index], self._origins, self._lifetime(index), self._room)
        return self._described[index]

    def candidates(self, place: int, added: int, origins_read: Iterable[Origin]) -> set[int]:
        """The ops whose expansion may start at an added op, if that of the op at `place` ends above it.

        They are the next few, and the nearest that have its name or read what it reads.
        """
        count = len(self.lines)
        found = set(range(place + 1, min(place + 1 + _NEXT_OPS, count)))
        next_with_work = bisect_left(self.progress, self.progress[place + 1] + 1) - 1
        found.update(range(next_with_work, min(next_with_work + 2, count)))
        found.update(self._replaced_by.get(added, ()))
        for likely in (self._namesakes_of(added), *(self._readers.get(origin, ()) for origin in origins_read)):
            middle = bisect_right(likely, place)
            found.update(likely[max(0, middle - 1) : middle + 2])
        return found

    def holders_of_original(self, added: int) -> list[int]:
        """The removed ops whose body has an op that the added one may be a copy of."""
        shape = self._origins.after.program.shapes[added]
        if shape not in self._holders:
            self._holders[shape] = [op for op in self._formulas if self._origins.copies(op, [added])]
        return self._holders[shape]

    def _start_cost(self, op: int, vanishes: float) -> float:
        before = self._before
        if before.is_constant(op) and (not before.type_of(op) or blob_name(before.program.shapes[op])):
            return costs.FROM_A_CONSTANT
        return costs.USUALLY_VANISHES * vanishes

    def _skip_cost(self, line: int) -> float:
        before = self._before
        op = before.program.op_of(line)
        if op in before.open_ops:
            return costs.FOLDED
        if before.is_constant(op) or before.is_list(op) or before.is_unused(op) or self._origins.was_folded(op):
            return 0.0
        return costs.FOLDED if self._origins.may_be_folded(op) else costs.VANISHED

    def _lifetime(self, index: int) -> float:
        before = self._before
        op = before.program.op_of(self.lines[index])
        line = before.last_uses.get(op, 0)
        for _ in range(_LONGEST_CHAIN):  # If its last user is folded away, the users of that read it.
            if line > op and before.is_unpaired(line) and self._origins.may_be_folded(line):
                line = before.last_uses.get(line, line)
        between = max(0, self.progress[bisect_right(self.lines, line)] - self.progress[index + 1])
        return self.usual_length * (between + 1)

    def _namesakes_of(self, added: int) -> list[int]:
        name = full_name(self._origins.after.program.shapes[added])
        if name not in self._namesakes:
            shape = self._origins.after.program.shapes[added]
            shapes_before = self._before.program.shapes
            alike = (each for each in self._by_name.values() if agreement(shapes_before[self.lines[each[0]]], shape))
            self._namesakes[name] = sorted(index for indices in alike for index in indices)
        return self._namesakes[name]

    def _agreeing_names(self) -> list[tuple[bytes, bytes]]:
        """The names of a removed and an added op that are the same but for the dialect."""
        before, after = self._before, self._origins.after
        shapes_before = [before.program.shapes[self.lines[indices[0]]] for indices in self._by_name.values()]
        shapes_after = {full_name(shape): shape for shape in after.shapes_of(self._added)}.values()
        pairs = product(shapes_before[:_MOST_NAMES], islice(shapes_after, _MOST_NAMES))
        return [(old.name, full_name(new)) for old, new in pairs if agreement(old, new) is Agreement.WHOLE]
