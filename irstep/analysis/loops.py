"""Notices rewrite loops. One pattern on many ops is no loop; patterns or folds that keep rewriting their result are."""

from typing import NamedTuple

from irstep.log.trace import NO_ADDRESS, Node

_LONGEST_CYCLE = 8
_ROUNDS_OF_A_LOOP = 8


class Loop(NamedTuple):
    """Rewrites that took turns on one op and on the ops that replaced it."""

    cycle: tuple[str, ...]
    rounds: int
    step: int
    line: int
    """Where in the log it was noticed."""


class _Ancestry(NamedTuple):
    """The latest rewrites that led to an op."""

    names: tuple[str, ...] = ()
    repeats: tuple[int, ...] = (0,) * _LONGEST_CYCLE
    """For each length of cycle from 1, how many rewrites in a row were the same as that many before."""

    def followed_by(self, name: str) -> "_Ancestry":
        repeats = [0] * _LONGEST_CYCLE
        for index, earlier in enumerate(reversed(self.names)):
            if earlier == name:
                repeats[index] = self.repeats[index] + 1
        return _Ancestry((*self.names[1 - _LONGEST_CYCLE :], name), tuple(repeats))


class LoopWatch:
    """Hears of each rewrite in order, and keeps the loops."""

    def __init__(self) -> None:
        self.loops: dict[tuple[int, frozenset[str]], Loop] = {}
        self.ongoing: Loop | None = None
        """The loop that the latest rewrite belongs to."""
        self._ancestries: dict[int, _Ancestry] = {}
        self._step = 0

    def see(self, rewrite: Node, name: str, step: int) -> None:
        if rewrite.address <= NO_ADDRESS:
            return
        if step != self._step:  # A pattern that applies once in each of many passes does not loop.
            self._step = step
            self._ancestries.clear()
        ancestry = self._ancestries.get(rewrite.address, _Ancestry()).followed_by(name)
        self._ancestries[rewrite.address] = ancestry
        for event in rewrite.events:
            if event.action == "Insert":
                self._ancestries[event.address] = ancestry
            elif event.action == "Erase":  # Its address will be used again, for an op that is no kin.
                self._ancestries.pop(event.address, None)
        self.ongoing = self._loop_in(ancestry, rewrite.line)

    def _loop_in(self, ancestry: _Ancestry, line: int) -> Loop | None:
        for length, repeats in enumerate(ancestry.repeats, 1):
            rounds = repeats // length + 1
            if rounds >= _ROUNDS_OF_A_LOOP:
                cycle = ancestry.names[-length:]
                key = self._step, frozenset(cycle)
                known = self.loops.get(key, Loop(cycle, rounds, self._step, line))
                self.loops[key] = known._replace(rounds=max(known.rounds, rounds))
                return self.loops[key]
        return None
