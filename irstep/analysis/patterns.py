"""What the patterns did in a step or a whole log: counts, reasons for declining, and rewrite loops."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from irstep.log.actions import Execution
from irstep.log.trace import Node, is_torn, read_trace
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step

NO_TRACE = (
    "No pattern trace here. A build with assertions prints one with\n"
    "  --debug-only=greedy-rewriter,dialect-conversion,pattern-application\n"
    "With a release build, start the compiler through `irstep run -- ...`, or give irstep --tool PATH,\n"
    "and irstep reruns the step to see its patterns."
)
TORN = "Threads wrote into each other's lines, so parts of this trace are lost. Add --mlir-disable-threading."

_QUALIFIER = re.compile(r"(?:\(anonymous namespace\)|\{anonymous\}|`anonymous[- ]namespace'|\w+)::|\b(?:class|struct) ")
_SAMPLE = 1 << 18
_TAIL = 4 << 20
_LONGEST_CYCLE = 8
_ROUNDS_OF_A_LOOP = 8


class Tally:
    def __init__(self, name: str, root: str) -> None:
        self.name, self.root = name, root
        self.tried = self.applied = self.rolled_back = self.unknown = 0
        self.tried_outside_blocks = self.applied_outside_blocks = 0
        """By the walk driver, or seen only through `pattern-application`."""
        self.reasons: Counter[str] = Counter()

    @property
    def all_tried(self) -> int:
        return self.tried + self.tried_outside_blocks

    @property
    def all_applied(self) -> int:
        return self.applied + self.applied_outside_blocks

    @property
    def reason(self) -> str | None:
        return self.reasons.most_common(1)[0][0] if self.reasons else None


class Loop(NamedTuple):
    cycle: tuple[str, ...]
    rounds: int
    step: int
    line: int


class _Lineage(NamedTuple):
    """The latest rewrites that led to an op, and for each period, how many in a row have repeated with it."""

    names: tuple[str, ...] = ()
    repeats: tuple[int, ...] = (0,) * _LONGEST_CYCLE


class Summary:
    def __init__(self) -> None:
        self.operations = self.folded = self.erased = 0
        self.tallies: dict[tuple[str, str], Tally] = {}
        self.loops: dict[tuple[int, frozenset[str]], Loop] = {}
        self.torn = False
        self._lineages: dict[int, _Lineage] = {}

    @property
    def applied(self) -> int:
        return sum(tally.applied for tally in self.tallies.values())

    def add(self, root: Node, step: int) -> None:
        for node, undone in root.walk() if root.children else ((root, False),):
            if node.kind == "pattern":
                self._count(node, undone, step)
            elif node.kind == "operation":
                self.operations += node.in_block
                self.erased += node.outcome == "erased"
                self.folded += node.outcome == "folded" and (node.rewrote or bool(node.children))

    def add_attempts(self, execution: Execution) -> None:
        """From an action log, which does not tell how they went."""
        for name, root, _ in execution.attempts:
            tally = self.tallies.setdefault((name, root), Tally(name, root))
            tally.tried += 1
            tally.unknown += 1

    def _count(self, node: Node, undone: bool, step: int) -> None:
        key = (node.name, node.op)
        tally = self.tallies.get(key) or self.tallies.setdefault(key, Tally(*key))
        applied = node.outcome == "applied"
        if node.in_block:
            tally.tried += node.address >= 0
            tally.applied += applied
        else:
            tally.tried_outside_blocks += 1
            tally.applied_outside_blocks += applied
        tally.rolled_back += applied and undone
        if node.reason and not applied:
            tally.reasons[node.reason] += 1
        if applied and node.address > 0:
            self._watch_for_loop(node, step)

    def _watch_for_loop(self, node: Node, step: int) -> None:
        """One pattern on many ops is no loop. Patterns that keep rewriting their own result are."""
        name = display_name(node.name, node.op)
        names, repeats = self._lineages.pop(node.address, _Lineage())
        repeats = tuple(
            run + 1 if names[-period:][:1] == (name,) and period <= len(names) else 0
            for period, run in enumerate(repeats, 1)
        )
        lineage = _Lineage((*names[1 - _LONGEST_CYCLE :], name), repeats)
        self._lineages[node.address] = lineage
        for event in node.events:
            if event.action == "Insert":
                self._lineages[event.address] = lineage
            elif event.action == "Erase":
                self._lineages.pop(event.address, None)
        for period, run in enumerate(repeats, 1):
            if (rounds := run // period + 1) >= _ROUNDS_OF_A_LOOP:
                cycle = lineage.names[-period:]
                known = self.loops.get(key := (step, frozenset(cycle)), Loop(cycle, 0, step, node.line))
                self.loops[key] = known._replace(rounds=max(known.rounds, rounds))
                break


def trace_of(log: Log, step: Step) -> Iterator[Node]:
    return read_trace(block for gap in step.gaps if gap.traced for block in log.texts.unwrapped(gap.span))


def trace_is_torn(log: Log, step: Step) -> bool:
    samples = (gap.span._replace(end=min(gap.span.end, gap.span.start + _SAMPLE)) for gap in step.gaps if gap.traced)
    return any(is_torn(text) for span in samples for _, text in log.texts.unwrapped(span))


def summarise(log: Log, steps: Sequence[Step]) -> Summary:
    summary = Summary()
    for step in log.through(steps):
        summary.torn = summary.torn or trace_is_torn(log, step)
        for root in trace_of(log, step):
            summary.add(root, step.number)
    return summary


def summarise_tail(log: Log, step: Step) -> Summary:
    summary = Summary()
    for gap in step.gaps[-1:]:
        for root in read_trace(log.texts.unwrapped(gap.span._replace(start=max(gap.span.start, gap.span.end - _TAIL)))):
            summary.add(root, step.number)
    return summary


@lru_cache(maxsize=4096)
def display_name(name: str, root: str) -> str:
    return _QUALIFIER.sub("", name) or f"(pattern on {root or 'any op'})"
