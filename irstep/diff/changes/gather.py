"""Puts each op that differs in one change: with its source, with the op that it serves, or alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from irstep.compilers.ops import ends_a_region
from irstep.diff.changes.diff_side import DiffSide
from irstep.diff.changes.duplicates import duplicates_among
from irstep.diff.changes.edits import edit_of
from irstep.diff.changes.sources import Sources
from irstep.diff.result import CHANGED


@dataclass(eq=False)
class Members:
    """The ops of one change. An op that survived is listed by its line after."""

    source: int | None
    edited: int | None = None
    """The source, if it survived: edited or moved."""
    removed: list[int] = field(default_factory=list)
    added: list[int] = field(default_factory=list)
    followers: list[int] = field(default_factory=list)
    is_duplicate: bool = False
    """The source computed what another op still does."""
    is_unclear: bool = False
    """The added ops stand where the removed ones stood, but may not do their work."""
    lines_before: list[int] = field(default_factory=list)
    lines_after: list[int] = field(default_factory=list)


class Gatherer:
    """Each stage places some of the ops, and may rely on those that earlier stages placed."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._before = sources.before
        self._after = sources.after
        self.of_before: dict[int, Members] = {}
        self.of_after: dict[int, Members] = {}
        self.changes: list[Members] = []
        lost_a_line = map(self._before.partners.__getitem__, self._before.differing_survivors())
        survivors = sorted(self._after.differing_survivors().union(lost_a_line))
        self._place_blends()
        self._place_credited()
        self._place_feeders(survivors)
        self._place_edited(survivors)
        self._place_added()
        self._place_removed()
        self._place_followers(survivors)
        self._place_lines()
        self.changes = [change for change in self.changes if change.lines_before or change.lines_after]
        for change in self.changes:
            change.lines_before.sort()
            change.removed.sort()
            change.added.sort()

    def _start(self, source: int | None) -> Members:
        change = Members(source)
        self.changes.append(change)
        return change

    def _about(self, op: int) -> Members:
        """The change of an op before. It starts one if it has none."""
        if op not in self.of_before:
            change = self.of_before[op] = self._start(op)
            if self._before.is_unpaired(op):
                change.removed.append(op)
            else:
                change.edited = self._before.partners[op]
                self.of_after[change.edited] = change
        return self.of_before[op]

    def _place_blends(self) -> None:
        for blend in self._sources.blends:
            removed = [op for op in blend.removed if op not in self.of_before]
            if not removed:
                continue
            change = self._start(next((op for op in removed if op in self._sources.made_from), removed[0]))
            change.is_unclear = not blend.is_rewrite
            for op in removed:
                self._remove(op, change)
            for op in filter(self._after.is_unpaired, blend.added):
                if op not in self.of_after:
                    self._add(op, change)

    def _place_credited(self) -> None:
        for source, ops in self._sources.made_from.items():
            if self._before.outer_op(source) is not None and all(op in self.of_after for op in ops):
                continue  # A wider change has them, so the source stays with the op around it.
            is_waiting = self._before.is_unpaired(source) and source not in self.of_before
            if is_waiting and self._sources.was_fused(source):
                self._remove(source, self._host(source))
            change = self._about(source)
            for op in ops:
                if op in self.of_after:
                    continue
                self._add(op, change)
                if not self._after.is_unpaired(op):
                    self.of_before[self._after.partners[op]] = change

    def _add(self, op: int, change: Members) -> None:
        self.of_after[op] = change
        change.added.append(op)

    def _place_feeders(self, survivors: list[int]) -> None:
        """An op that only the new ops of one rewrite read may be made by it, though it looks like an old op.

        That holds for a list, and for an op whose result has another type now, which no op can get by itself.
        """
        after = self._after
        feeders = [op for op in survivors if op not in self.of_after and (after.is_list(op) or self._is_retyped(op))]
        for op, users in after.users_of(feeders).items():
            change = _change_of_all(users, after, self.of_after)
            if change and all(map(after.is_unpaired, users)):
                self._follow(op, change)

    def _is_retyped(self, op: int) -> bool:
        if op in self._after.program.parts:
            return False
        return self._after.type_of(op) != self._before.type_of(self._after.partners[op])

    def _place_edited(self, survivors: list[int]) -> None:
        """An op that has only other operands, or their other types, may just follow another change."""
        for op in survivors:
            edit = edit_of(op, self._before, self._after)
            may_follow = not edit or (edit.may_follow_operands and any(self._rewired_operands(op)))
            if may_follow or op in self.of_after:
                continue
            parent = _change_of_parent(op, self._after, self.of_after)
            if parent and ends_a_region(self._after.names[op]):
                self._follow(op, parent)
            else:
                self._about(self._after.partners[op])

    def _follow(self, op: int, change: Members) -> None:
        change.followers.append(op)
        self.of_after[op] = self.of_before[self._after.partners[op]] = change

    def _place_added(self) -> None:
        """Goes from the last op up, so that an op's users are placed before it is."""
        after = self._after
        unplaced = [op for op in after.unpaired if op not in self.of_after]
        whole = [op for op in unplaced if not _is_a_part(op, after)]
        users = after.users_of(whole)
        for op in reversed(whole):
            self._add(op, self._served_by_added(op, users[op]) or self._start(None))
        for op in unplaced:
            if op not in self.of_after:
                self._add(op, _change_of_whole(op, after, self.of_after) or self._start(None))

    def _served_by_added(self, op: int, users: list[int]) -> Members | None:
        after = self._after
        if after.is_function(op):
            return None
        if op in after.bridges:
            value = after.behind(op)
            return self.of_after.get(value) if after.is_unpaired(value) else None
        if after.is_label(op):
            return _change_of_next(op, after, self.of_after) or _change_of_all(users[:1], after, self.of_after)
        if wrapped := after.survivors_inside(op):
            return self.of_after.get(wrapped[-1]) or self._about(after.partners[wrapped[-1]])
        served = _change_of_all(users, after, self.of_after)
        if served and not after.is_shared_constant(op, users):
            return served
        for value in after.reads(op):
            if value in self.of_after and after.gaps[value] == after.gaps[op] and not after.is_leaf(value):
                return self.of_after[value]
        return _change_of_parent(op, after, self.of_after)

    def _place_removed(self) -> None:
        before = self._before
        unplaced = [op for op in before.unpaired if op not in self.of_before]
        whole = [op for op in unplaced if not _is_a_part(op, before)]
        duplicates = duplicates_among(whole, self._sources.origins)
        users = before.users_of(whole)
        for op in reversed(whole):
            if op in duplicates:
                self._about(op).is_duplicate = True
            elif served := self._constants_below(op, users[op]) or self._served_by_removed(op, users[op]):
                self._remove(op, served)
            else:
                self._about(op)
        for op in unplaced:
            if op not in self.of_before and (change := _change_of_whole(op, before, self.of_before)):
                self._remove(op, change)
            self._about(op)

    def _constants_below(self, op: int, users: list[int]) -> Members | None:
        """Constants go by the thousand, so those that stood together and serve no one change are one change."""
        before = self._before
        change = self.of_before.get(op + 1)
        if change is None or change.source is None or change.added or change.edited is not None:
            return None
        is_loose = not users or before.is_shared_constant(op, users)
        return change if is_loose and before.is_constant(op) and before.is_constant(change.source) else None

    def _remove(self, op: int, change: Members) -> None:
        self.of_before[op] = change
        change.removed.append(op)

    def _served_by_removed(self, op: int, users: list[int]) -> Members | None:
        """An op was fused into its user, or died with it, unless it was merely folded away."""
        before = self._before
        if op in before.bridges or before.is_function(op) or before.is_shared_constant(op, users):
            return None
        if before.is_label(op):
            return _change_of_next(op, before, self.of_before)
        if self._sources.host_of_body(op) is not None:
            return self._host(op)
        served = _change_of_all(users, before, self.of_before)
        if served and served.added and before.type_of(op) and before.has_an_operands_type(op):
            return None
        return served or _change_of_parent(op, before, self.of_before)

    def _host(self, fused: int) -> Members:
        host = self._sources.host_of_body(fused)
        assert host is not None
        return self.of_after.get(host) or self._about(self._after.partners[host])

    def _place_followers(self, survivors: list[int]) -> None:
        for op in survivors:
            if op in self.of_after:
                continue
            if change := self._carrier(op) or self._cause(op):
                self._follow(op, change)
            else:
                self._about(self._after.partners[op])

    def _place_lines(self) -> None:
        """Labels and closing lines go with their op. Where the two sides print an op in different forms, it may be
        in no change while one of those lines differs."""
        before, after = self._before, self._after
        for line in after.differing_lines():
            change = self.of_after.get(line) or self.of_after.get(after.program.op_of(line))
            if not change:
                self._add(line, change := self._start(None))
            change.lines_after.append(line)
            if after.partners[line] >= 0:
                change.lines_before.append(after.partners[line])
        for line in before.differing_lines():
            if before.partners[line] < 0:
                change = self.of_before.get(line) or self.of_before.get(before.program.op_of(line))
                (change or self._about(line)).lines_before.append(line)

    def _carrier(self, op: int) -> Members | None:
        """For an op that moved, the change of the op whose region it left, entered, or moved along with."""
        before, after = self._before, self._after
        if after.kinds[op] == CHANGED:
            return None
        parent_before = before.program.parents[after.partners[op]]
        if before.outer_op(after.partners[op]) is not None:
            return self.of_before[parent_before]
        parent_after = after.program.parents[op]
        if after.outer_op(op) is not None or after.is_moved(parent_after):
            return self.of_after.get(parent_after)
        return None

    def _cause(self, op: int) -> Members | None:
        """The change that took away one of the op's operands, or else the one that gave it another."""
        for was, now in self._rewired_operands(op):
            cause = _change_of_value(was, self._before, self.of_before)
            if cause := cause or _change_of_value(now, self._after, self.of_after):
                return cause
        return _change_of_parent(op, self._after, self.of_after) if any(self._rewired_operands(op)) else None

    def _rewired_operands(self, op: int) -> Iterator[tuple[int, int]]:
        """The operands that are other values than before, as they were and as they are."""
        before, after = self._before, self._after
        operands = zip(before.program.operands[after.partners[op]], after.program.operands[op], strict=False)
        return ((was, now) for was, now in operands if before.value_partners[was] != now)


def _is_a_part(op: int, side: DiffSide) -> bool:
    return side.outer_op(op) is not None or side.is_end_of_dissolved(op) or side.continues_an_op(op)


def _change_of_whole(part: int, side: DiffSide, changes: dict[int, Members]) -> Members | None:
    if side.continues_an_op(part) and part - 1 in changes:
        return changes[part - 1]
    return changes.get(side.program.parents[part])


def _change_of_next(label: int, side: DiffSide, changes: dict[int, Members]) -> Members | None:
    """A block comes and goes with its first op."""
    return changes.get(label + 1) if side.is_unpaired(label + 1) else None


def _change_of_all(users: list[int], side: DiffSide, changes: dict[int, Members]) -> Members | None:
    if len(users) == 1 and users[0] in changes:
        return changes[users[0]]
    found = {changes.get(side.outermost(user)) or changes.get(user) for user in users}
    return found.pop() if len(found) == 1 else None


def _change_of_parent(op: int, side: DiffSide, changes: dict[int, Members]) -> Members | None:
    """That of an edited op whose body this one is a part of. What happens inside a loop is no part of the loop."""
    parent = side.program.parents[op]
    if parent < 0 or side.is_function(parent) or parent in side.open_ops:
        return None
    return changes.get(parent) if side.has_scalar_body(parent) or side.ends_a_region(op) else None


def _change_of_value(value: int, side: DiffSide, changes: dict[int, Members]) -> Members | None:
    """That of the unpaired op that defines the value: behind any bridge if there is one, else the bridge."""
    for each in (side.behind(value), value):
        op = side.program.op_of(side.program.owner(each)) if each >= 0 else each
        if side.is_unpaired(op):
            return changes[op]
    return None
