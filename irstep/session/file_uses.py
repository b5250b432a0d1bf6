"""Tells whether a file was first read or first written. Only Linux reports that, and watchfiles drops the reads."""

import ctypes
import os
import struct
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum, auto

# From <sys/inotify.h>. A program that maps a file causes no IN_ACCESS, but it does cause IN_CLOSE_NOWRITE.
_IN_ACCESS = 0x1
_IN_MODIFY = 0x2
_IN_CLOSE_NOWRITE = 0x10
_IN_ONESHOT = 0x8000_0000
_FAILED = -1
_EVENT = struct.Struct("iIII")
"""Watch, kind, cookie, and the length of a name. Events of a single file have no name."""


class Use(Enum):
    """The first thing that any process did to a file."""

    NOTHING = auto()
    READ = auto()
    WRITE = auto()
    UNKNOWN = auto()
    """The system does not tell."""


class FirstUses:
    """The first use of each file since `start`."""

    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None)
        has_inotify = hasattr(self._libc, "inotify_init1")
        self._events: int = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC) if has_inotify else _FAILED
        self._watch_of: dict[str, int] = {}
        self._use_of: dict[int, Use] = {}

    def start(self, paths: Iterable[str]) -> None:
        self._take_events()
        self._use_of.clear()
        self._watch_of.clear()
        kinds = ctypes.c_uint32(_IN_ACCESS | _IN_MODIFY | _IN_CLOSE_NOWRITE | _IN_ONESHOT)
        for path in filter(os.path.exists, paths):
            self._watch_of[path] = _FAILED
            if self._events != _FAILED:
                self._watch_of[path] = self._libc.inotify_add_watch(self._events, os.fsencode(path), kinds)

    def of(self, path: str) -> Use:
        watch = self._watch_of.get(path)
        if watch is None:
            return Use.NOTHING
        if watch == _FAILED:
            return Use.UNKNOWN
        self._take_events()
        return self._use_of.get(watch, Use.NOTHING)

    def _take_events(self) -> None:
        with suppress(BlockingIOError):
            while self._events != _FAILED and (data := os.read(self._events, 1 << 16)):
                for watch, kind, _, _ in _EVENT.iter_unpack(data):
                    if kind & _IN_MODIFY:
                        self._use_of.setdefault(watch, Use.WRITE)
                    elif kind & (_IN_ACCESS | _IN_CLOSE_NOWRITE):
                        self._use_of.setdefault(watch, Use.READ)
