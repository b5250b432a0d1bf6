"""Which steps the timeline shows."""

from collections.abc import Sequence
from typing import NamedTuple

from irstep.report.timeline import Row


class Filter(NamedTuple):
    """A step must have every word in its pass or its op. A word that starts with `@` must be in its op."""

    words: tuple[str, ...] = ()

    def lets_through(self, row: Row) -> bool:
        target = row.target.lower()
        everything = f"{row.name} {row.argument} {target}".lower()
        return all(word.lower() in (target if word.startswith("@") else everything) for word in self.words)

    def indices_in(self, rows: Sequence[Row]) -> Sequence[int]:
        if not self.words:
            return range(len(rows))
        verdicts: dict[tuple[str, str, str], bool] = {}  # A long log repeats few passes on few ops.
        indices = []
        for index, row in enumerate(rows):
            key = (row.name, row.argument, row.target)
            if key not in verdicts:
                verdicts[key] = self.lets_through(row)
            if verdicts[key]:
                indices.append(index)
        return indices
