"""Joins the patterns of a step's trace to its changes.

A trace knows ops by their address and a dump does not, so the two meet in names: that of the op that a pattern applied
to, and those of the ops that it inserted.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from irstep.analysis.patterns import chain_name, trace_is_torn, trace_of
from irstep.certainty import Certainty
from irstep.diff.changes.result import Change, Pattern
from irstep.diff.changes.sources import Sources
from irstep.diff.result import SAME
from irstep.log.trace import Node
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step


class _Fate:
    """What the trace shows of one op of the step's input, and of the ops that were made from it."""

    def __init__(self) -> None:
        self.chain: dict[tuple[str, str], None] = {}
        """Each pattern with the op that it applied to, in order. Empty if the op was only folded or erased."""
        self.made: dict[int, str] = {}
        """The names of the inserted ops that are left, by address."""


class _Kind(NamedTuple):
    """Fates that cannot be told apart."""

    pattern: str
    made: frozenset[str]


class TracedPatterns:
    """A PatternNamer."""

    def __init__(self, log: Log, step: Step, sources: Sources) -> None:
        self._is_whole = not trace_is_torn(log, step)
        self._fates: dict[str, list[_Fate]] = defaultdict(list)
        self._fate_at: dict[int, _Fate] = {}
        for root in trace_of(log, step):
            for node, is_undone in root.walk():
                if node.rewrote and not is_undone and node.outcome != "rolled back":
                    self._follow(node)
        self._kinds = {name: Counter(map(_kind_of, fates)) for name, fates in self._fates.items()}
        before = sources.before
        self._given = Counter(_short(before.names[op].decode(errors="replace")) for op in before.program.ops)
        unchanged = (op for op in before.program.ops if before.kinds[op] == SAME)
        self._left_alone = {_short(name.decode(errors="replace")) for name in map(before.names.__getitem__, unchanged)}

    def _follow(self, node: Node) -> None:
        fate = self._fate_at.get(node.address) if node.address else None
        if fate is None:
            fate = self._fate_at[node.address] = _Fate()
            self._fates[_short(node.op)].append(fate)
        if node.kind == "pattern":
            fate.chain[node.name, node.op] = None
        for event in node.events:
            if event.action == "Insert":
                fate.made[event.address] = _short(event.op)
                self._fate_at[event.address] = fate
            elif event.action in ("Replace", "Erase") and event.address in self._fate_at:
                self._fate_at[event.address].made.pop(event.address, None)

    def __call__(self, sources: Sources, changes: Sequence[Change]) -> Sequence[Pattern | None]:
        return [self._pattern_of(sources, change) for change in changes]

    def _pattern_of(self, sources: Sources, change: Change) -> Pattern | None:
        if change.source is None:
            return None
        before, after = sources.before, sources.after
        name = _short(before.names[change.source].decode(errors="replace"))
        kinds = self._kinds.get(name, Counter())
        patterns = {kind.pattern for kind in kinds}
        # The count alone may agree by chance, where the pass's own code made more ops of this name.
        befell_every_such_op = self._is_whole and kinds.total() == self._given[name] and name not in self._left_alone
        if len(patterns) == 1 and befell_every_such_op:
            return _named(patterns.pop(), Certainty.PROVEN_BY_LOG)
        ops = [op for op in change.after if op not in change.followers and after.program.op_of(op) == op]
        made = {_short(after.names[op].decode(errors="replace")) for op in after.working(ops) or ops}
        scores = {kind: _fit(kind.made, made, name) for kind in kinds}
        best = max(scores.values(), default=0)
        likeliest = {kind.pattern for kind, score in scores.items() if score == best}
        return _named(likeliest.pop(), Certainty.INFERRED) if best and len(likeliest) == 1 else None


def _kind_of(fate: _Fate) -> _Kind:
    return _Kind(chain_name(fate.chain), frozenset(fate.made.values()))


def _fit(inserted: frozenset[str], made: set[str], name: str) -> float:
    """From 0 to 1. A pattern that inserts nothing erases its op, or edits it in place."""
    if not inserted:
        return float(made <= {name})
    return len(inserted & made) / len(inserted | made)


def _named(pattern: str, certainty: Certainty) -> Pattern | None:
    return Pattern(pattern, certainty) if pattern else None


def _short(name: str) -> str:
    """A dump leaves these dialects out."""
    return name.removeprefix("func.").removeprefix("builtin.")
