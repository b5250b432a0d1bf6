"""Regular expressions that are compiled when first used. A command uses a few of the hundreds that it imports."""

import re
from typing import Any, AnyStr, cast
from weakref import WeakSet

_waiting: "WeakSet[_LazyPattern]" = WeakSet()


class _LazyPattern:
    """Stands in for a compiled pattern, and keeps each method that it has fetched from that."""

    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags
        self._compiled: re.Pattern[Any] | None = None

    def compiled(self) -> re.Pattern[Any]:
        self._compiled = self._compiled or re.compile(self.pattern, self._flags)
        return self._compiled

    def __getattr__(self, name: str) -> object:
        value = getattr(self.compiled(), name)
        setattr(self, name, value)
        return value

    def __reduce__(self) -> tuple[object, ...]:
        return re.compile, (self.pattern, self._flags)


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """In place of `re.compile`. Use the result's own methods: the functions of `re` do not take it."""
    lazy = _LazyPattern(pattern, flags)
    _waiting.add(lazy)
    return cast(re.Pattern[AnyStr], lazy)


def compile_all() -> None:
    """For a process that forks many others, each of which would compile them again."""
    while _waiting:
        _waiting.pop().compiled()
