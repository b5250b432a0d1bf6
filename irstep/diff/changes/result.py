"""The changes of a diff, in groups. Lines count from 0. It is plain data, so it can be sent between processes."""

from enum import Enum
from functools import cached_property
from typing import NamedTuple

from irstep.certainty import Certainty


class Change(NamedTuple):
    """The smallest set of removed, added, edited or moved ops that belong together."""

    before: tuple[int, ...]
    after: tuple[int, ...]
    """Every line of it on that side, in order."""
    source: int | None
    """The line before of the op that it is about. None if it only adds ops."""
    followers: frozenset[int]
    """The lines after that differ only because they use a value of this change."""
    certainty: Certainty
    """Of the claim that these ops belong together. That each line differs is always a fact."""


class Rank(Enum):
    """How much a group says about what the pass did. Groups are listed in this order."""

    WORK = "work"
    TYPES = "types"
    """Ops that kept all but their types."""
    MINOR = "minor"
    """Constants, casts, locations and aliases."""


class Pattern(NamedTuple):
    """The rewrite pattern that made a change."""

    name: str
    certainty: Certainty


class Group(NamedTuple):
    """All changes of one form: the same ops, wired in the same way. Names, shapes and weights may differ."""

    title: str
    changes: tuple[Change, ...]
    rank: Rank
    main_before: frozenset[int]
    main_after: frozenset[int]
    """The lines of the first change that the title is about."""
    pattern: str | None = None
    """The rewrite pattern that made them, where a trace or a rerun names it."""
    pattern_certainty: Certainty | None = None
    """Of the claim that this pattern made every one of them."""


class Changes:
    """Each line of a diff that is not `same` is in exactly one change of one of `groups`."""

    def __init__(self, groups: list[Group]) -> None:
        self.groups = groups

    def __repr__(self) -> str:
        count = sum(len(group.changes) for group in self.groups)
        return f"<{count} changes in {len(self.groups)} groups>"

    def at_before(self, line: int) -> Change | None:
        return self._by_line_before.get(line)

    def at_after(self, line: int) -> Change | None:
        return self._by_line_after.get(line)

    @cached_property
    def _by_line_before(self) -> dict[int, Change]:
        return {line: change for group in self.groups for change in group.changes for line in change.before}

    @cached_property
    def _by_line_after(self) -> dict[int, Change]:
        return {line: change for group in self.groups for change in group.changes for line in change.after}
