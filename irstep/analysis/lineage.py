"""Follows a function through the steps that changed it, backward or forward. History, `why` and the gutter use it."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from irstep.diff.diff import Comparison
from irstep.diff.result import Diff
from irstep.ir.compare import same_ir
from irstep.ir.outline import holds_symbols
from irstep.ir.units import Unit, find_unit
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step


class Hop(NamedTuple):
    step: Step
    near: Unit
    """The function as it was known on the way here."""
    near_offset: int | None
    """Where `near` starts in the step's near side, if that side shows it exactly so."""
    far: Unit | None
    """The function on the step's other side; None if it is not there, or the log lacks that side."""
    comparison: Comparison | None
    """From the earlier of the two to the later."""

    @property
    def diff(self) -> Diff | None:
        return self.comparison.diff if self.comparison else None


class Trail:
    """The steps of one compile on one side of a step, the step included or not. To walk it often, `remember`."""

    def __init__(self, log: Log, start: Step, backward: bool, inclusive: bool, remember: bool = False) -> None:
        self._comparison = cache(Comparison) if remember else Comparison
        self.log = log
        self.backward = backward
        steps = [s for s in log.steps if s.run == start.run and s.header and s.header.when != "Inside"]
        steps = [step for step in steps if step.language is start.language]
        # A pass that runs others does its own work around theirs, so it comes after them either way.
        edge = _end(start) if backward == inclusive else _beginning(start)
        if backward:
            self.steps = [step for step in reversed(steps) if _beginning(step) < edge]
        else:
            self.steps = sorted((step for step in steps if _end(step) > edge), key=_end)

    def hops(self, unit: Unit, after: Step | None = None) -> Iterator[Hop]:
        """Each step that changed the function. The last hop has no far side if the function's story ends there."""
        for step in self.log.through(self.steps[self.steps.index(after) + 1 if after else 0 :]):
            if not _may_hold(step, unit) or self.log.status(step) == "unchanged":
                continue
            near, far = (self._find(step, unit, after=side) for side in (self.backward, not self.backward))
            near_known = step.after if self.backward else step.before
            if not near and (near_known or not far):
                continue
            if far and same_ir(far.text, unit.text):
                continue
            offset = near.first_line if near and same_ir(near.text, unit.text) else None
            yield Hop(step, unit, offset, far, self._compare(far, unit, step) if far else None)
            if not far:
                return
            unit = far

    def last_sight(self, symbol: str, at: Step) -> Unit | None:
        """Going backward: the function as it was last printed when `at` began."""
        like = Unit("func", symbol, b"", 0)
        for step in self.steps[self.steps.index(at) :]:
            if _may_hold(step, like) and (unit := self._find(step, like, after=step is not at and bool(step.after))):
                return unit
        return None

    def _find(self, step: Step, unit: Unit, after: bool) -> Unit | None:
        version = step.after if after else step.before
        text = self.log.texts.shown(version, blobs=False) if version else b""
        return find_unit(text, unit, step.language) if text and unit.symbol.encode() in text else None

    def _compare(self, far: Unit, near: Unit, step: Step) -> Comparison:
        before, after = (far, near) if self.backward else (near, far)
        return self._comparison(before.text, after.text, language=step.language, spliced=True)


def _may_hold(step: Step, unit: Unit) -> bool:
    op, symbol = step.op
    if holds_symbols(unit.op):
        return op == unit.op and (step.on_top or symbol == unit.symbol != "")
    return holds_symbols(op) or (symbol == unit.symbol and (bool(symbol) or op == unit.op))


def _beginning(step: Step) -> float:
    dump = step.before_dump or step.after_dump
    return dump.span.start if dump else step.spans()[0].start


def _end(step: Step) -> float:
    dump = step.dump
    return (dump.span.start if dump else step.spans()[0].start) + 0.5
