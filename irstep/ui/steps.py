"""What the app knows of the steps, kept current from the session's updates."""

from collections import Counter

from irstep.analysis.timing import Figures
from irstep.diff.result import Counts
from irstep.pipeline.steps import Status
from irstep.report.timeline import Row
from irstep.session.workspace import Update

FAILED = b"f"
CHANGED = b"c"
FOLDABLE = b"="
_OTHER = b"."


class Steps:
    """The app's copy of the timeline."""

    def __init__(self) -> None:
        self.latest = Update()
        """The newest update, without its rows."""
        self._clear()

    def _clear(self) -> None:
        self.rows: list[Row] = []
        self.kinds = bytearray()
        """One letter a step, so that a hundred thousand of them can be searched at once."""
        self.statuses: Counter[Status] = Counter()
        self.counts: dict[int, Counts | None] = {}
        self.figures: dict[int, Figures] = {}

    def apply(self, update: Update) -> None:
        if update.generation != self.latest.generation:
            self._clear()
        for row in sorted(update.rows):
            self._put(row)
        for row in self.rows[update.total :]:
            self.statuses[row.status] -= 1
            self.counts.pop(row.number, None)
        del self.rows[update.total :]
        del self.kinds[update.total :]
        self.figures = update.figures or self.figures
        self.latest = update._replace(rows=())

    def first_of_interest(self) -> int:
        """The number of the first failure, else of the first change, else 1."""
        for kind in (FAILED, CHANGED):
            if kind in self.kinds:
                return self.kinds.index(kind) + 1
        return 1

    def starts_run(self, row: Row) -> bool:
        return row.number > 1 and self.rows[row.number - 2].run != row.run

    def is_current(self, row: Row) -> bool:
        return row.number <= len(self.rows) and self.rows[row.number - 1] == row

    def _put(self, row: Row) -> None:
        index = row.number - 1
        if index < len(self.rows):
            replaced = self.rows[index]
            self.statuses[replaced.status] -= 1
            if replaced.stamp != row.stamp:
                self.counts.pop(row.number, None)
        self.rows[index : index + 1] = [row]
        self.kinds[index : index + 1] = self._kind(row)
        self.statuses[row.status] += 1

    def _kind(self, row: Row) -> bytes:
        if row.status == "unchanged" and not row.severity and not self.starts_run(row):
            return FOLDABLE
        return {"failed": FAILED, "changed": CHANGED}.get(row.status, _OTHER)
