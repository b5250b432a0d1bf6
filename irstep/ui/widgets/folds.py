"""Which rows are visible when some stretches are folded to one line. It never walks the rows themselves."""

from bisect import bisect_right
from collections.abc import Iterable


class Folds:
    def __init__(self, total: int, closed: Iterable[tuple[int, int]] = ()) -> None:
        """`closed` is in order. A stretch inside another is ignored."""
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._positions: list[int] = []
        hidden = reached = 0
        for start, end in closed:
            if start >= reached:
                self._starts.append(start)
                self._ends.append(reached := end)
                self._positions.append(start - hidden)
                hidden += end - start - 1
        self._length = total - hidden

    def __len__(self) -> int:
        return self._length

    def rows_at(self, position: int) -> range:
        index = bisect_right(self._positions, position) - 1
        if index >= 0 and self._positions[index] == position:
            return range(self._starts[index], self._ends[index])
        row = position if index < 0 else self._ends[index] + position - self._positions[index] - 1
        return range(row, row + 1)

    def position_of(self, row: int) -> int:
        index = bisect_right(self._starts, row) - 1
        return row if index < 0 else self._positions[index] + max(0, row - self._ends[index] + 1)
