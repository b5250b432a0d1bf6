"""What the app knows of the steps, kept current from the session's updates."""

from collections import Counter

from irstep.analysis.timing import Figures
from irstep.diff.result import Counts
from irstep.pipeline.steps import Status
from irstep.report.timeline import Row
from irstep.session.workspace import Update


class Steps:
    def __init__(self) -> None:
        self.state = Update()
        self._clear()

    def _clear(self) -> None:
        self.rows: list[Row] = []
        self.kinds = bytearray()
        """One letter a step, to search in bulk: failed, changed, `=` for what may fold away, `.` for the rest."""
        self.statuses: Counter[Status] = Counter()
        self.counts: dict[int, Counts | None] = {}
        self.figures: dict[int, Figures] = {}
        self.differing: frozenset[int] | None = None
        """While comparing: the steps whose results differ from the other log's."""

    def apply(self, update: Update) -> None:
        if update.generation != self.state.generation:
            self._clear()
        for row in sorted(update.rows):
            index = row.number - 1
            if index < len(self.rows):
                self._forget(self.rows[index], keep_counts=self.rows[index].stamp == row.stamp)
            self.rows[index : index + 1] = [row]
            self.kinds[index : index + 1] = self._kind(row)
            self.statuses[row.status] += 1
        for row in self.rows[update.total :]:
            self._forget(row, keep_counts=False)
        del self.rows[update.total :], self.kinds[update.total :]
        self.figures = update.figures or self.figures
        self.state = update._replace(rows=())

    def first_of_interest(self) -> int:
        """The first failure, else the first change, else the first step; from 1."""
        return next((index + 1 for kind in (b"f", b"c") if (index := self.kinds.find(kind)) >= 0), 1)

    def starts_run(self, row: Row) -> bool:
        return row.number > 1 and self.rows[row.number - 2].run != row.run

    def _kind(self, row: Row) -> bytes:
        if row.status == "unchanged" and not row.severity and not self.starts_run(row):
            return b"="
        return {"failed": b"f", "changed": b"c"}.get(row.status, b".")

    def _forget(self, row: Row, keep_counts: bool) -> None:
        self.statuses[row.status] -= 1
        if not keep_counts:
            self.counts.pop(row.number, None)
