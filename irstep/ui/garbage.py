"""Frees the cycles that drawing leaves behind while the user pauses, since in a frame that would double its time."""

import asyncio
import gc

OBJECTS_THAT_CANNOT_WAIT = 200_000
"""For a user who never pauses. At the setting that suits a scan, they would pile up to 100 MB."""
_OBJECTS_WORTH_COLLECTING = 10_000
_COLLECTIONS_PER_OLDER_ONE = 10
_SECONDS_OF_A_PAUSE = 0.08
"""Longer than the gap between the repeats of a key that is held down."""


class GarbageCollector:
    """Each change of the state puts the next collection off."""

    def __init__(self) -> None:
        self._timer: asyncio.TimerHandle | None = None

    def catch_up(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_SECONDS_OF_A_PAUSE, _collect)


def _collect() -> None:
    """By Python's own rule for which generation is due."""
    new_objects, young_collections, middle_collections = gc.get_count()
    if new_objects < _OBJECTS_WORTH_COLLECTING:
        return
    if middle_collections > _COLLECTIONS_PER_OLDER_ONE:
        gc.collect(2)
    elif young_collections > _COLLECTIONS_PER_OLDER_ONE:
        gc.collect(1)
    else:
        gc.collect(0)
