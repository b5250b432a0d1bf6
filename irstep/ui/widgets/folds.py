"""Which rows are visible when some stretches are folded to one line. It never walks the rows themselves."""

from bisect import bisect_right
from collections.abc import Iterable


class Folds:
    """Converts between rows of the content and positions on the screen's list, where a closed fold takes one."""

    def __init__(self, total: int, closed: Iterable[tuple[int, int]] = ()) -> None:
        """`closed` is in order. A stretch inside another is ignored."""
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._positions: list[int] = []
        hidden = 0
        for start, end in closed:
            if self._ends and start < self._ends[-1]:
                continue
            self._starts.append(start)
            self._ends.append(end)
            self._positions.append(start - hidden)
            hidden += end - start - 1
        self._length = total - hidden

    def __len__(self) -> int:
        return self._length

    def rows_at(self, position: int) -> range:
        fold = bisect_right(self._positions, position) - 1
        if fold < 0:
            return range(position, position + 1)
        if self._positions[fold] == position:
            return range(self._starts[fold], self._ends[fold])
        row = self._ends[fold] + position - self._positions[fold] - 1
        return range(row, row + 1)

    def position_of(self, row: int) -> int:
        fold = bisect_right(self._starts, row) - 1
        if fold < 0:
            return row
        return self._positions[fold] + max(0, row - self._ends[fold] + 1)
