"""What a log and its steps share, so that closing the log lets go of its file however many steps are still held."""

from irstep.errors import IrstepError
from irstep.pipeline.log import Log


class Handle:
    """The log that was read, until it is closed."""

    def __init__(self, log: Log) -> None:
        self.name = log.name
        self._log: Log | None = log

    @property
    def is_open(self) -> bool:
        return self._log is not None

    @property
    def log(self) -> Log:
        if self._log is None:
            raise IrstepError(f"{self.name} is closed; ask inside the `with` block, or open it without one")
        return self._log

    def close(self) -> None:
        if self._log:
            self._log.store.close()
        self._log = None
