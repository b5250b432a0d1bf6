"""Compares two compiles: lines their steps up, and finds the first pass that treats the same ops differently."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from irstep.analysis.sides import Sides, on_common_ground
from irstep.diff.match import align
from irstep.diff.pairs import grouped
from irstep.diff.prepare import comparable
from irstep.diff.result import ADDED, REMOVED, SPELLING, Diff
from irstep.ir.aliases import without_locations
from irstep.ir.compare import same_ir, same_line
from irstep.ir.display import op_name_of
from irstep.ir.outline import holds_symbols, op_bounds
from irstep.ir.reader import mask
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Caveat, Step
from irstep.pipeline.versions import Version
from irstep.syntax.language import MLIR

_NAME = re.compile(r"%[\w$.-]+")
_LEAD = 50
_ALONE = "It runs in only one of the logs, and changes the IR."
_MODULE_NAME = re.compile(rb"module @[\w$.-]+")


class Pairing(NamedTuple):
    first: Step | None
    second: Step | None


class Divergence(NamedTuple):
    at: Pairing
    reason: str
    examples: tuple[str, str] = ("", "")


class Comparison:
    def __init__(self, first: Log, second: Log) -> None:
        self.logs = first, second
        self.pairings = _line_up(first, second)
        self.results_differ = cache(self._results_differ)

    def sides(self, pairing: Pairing, after: bool = True) -> Sides | None:
        """The first log's IR against the second's, without locations and module names, which differ from run to run."""
        one, other = pairing
        versions = [(step.after if after else step.before) if step else None for step in pairing]
        if not (one and other and versions[0] and versions[1]):
            return None
        return on_common_ground(self._text(0, versions[0]), self._text(1, versions[1]), one, other)

    def _results_differ(self, pairing: Pairing) -> bool | None:
        one, other = (step and step.after for step in pairing)
        if one and other and one.is_same_dump_as(other):
            return False
        sides = self.sides(pairing)
        return not same_ir(sides.before or b"", sides.after or b"") if sides else None

    def inputs(self) -> tuple[Pairing, bool, Diff] | None:
        """The earliest IR that both logs show: where, whether it is before that step, and how it differs."""
        for pairing in self.pairings:
            for after in (False, True):
                if (sides := self.sides(pairing, after)) and (diff := sides.diff()):
                    return pairing, not after, diff
        return None

    @cached_property
    def divergence(self) -> Divergence | None:
        suspect: Pairing | None = None
        parents = [log.parents() for log in self.logs]
        for index, pairing in enumerate(self.pairings):
            self.logs[0].on_progress(index / len(self.pairings))
            if any(step and step.number in numbers for step, numbers in zip(pairing, parents, strict=True)):
                continue
            if any(step and Caveat.INLINER_CHILD in step.caveats for step in pairing):
                continue  # Which child seems to do the inliner's work depends on which dumps were printed.
            statuses = [log.status(step) if step else None for log, step in zip(self.logs, pairing, strict=True)]
            if statuses.count("failed") == 1 and None not in statuses:
                return Divergence(suspect or pairing, _ALONE if suspect else "It fails in only one of the logs.")
            if None in statuses:
                suspect = suspect or (pairing if {"changed", "failed"} & set(statuses) else None)
            elif self.results_differ(pairing) is False:
                suspect = None  # The step was only left out of the other log, or its work was undone.
            elif suspect:
                return Divergence(suspect, _ALONE)
            elif statuses != ["unchanged", "unchanged"] and (found := self._treats_differently(pairing)):
                return found
        return Divergence(suspect, _ALONE) if suspect else None

    def _text(self, index: int, version: Version) -> bytes:
        text = comparable(self.logs[index].texts.shown(version, blobs=False), MLIR) + b"\n"
        start, end = op_bounds(text)
        return _MODULE_NAME.sub(b"module", without_locations(text[start:end]))

    def _treats_differently(self, pairing: Pairing) -> Divergence | None:
        inputs, outputs = self.sides(pairing, after=False), self.sides(pairing)
        going_in, coming_out = inputs and inputs.diff(), outputs and outputs.diff()
        if not (inputs and outputs and going_in and coming_out) or not any(coming_out.counts[:3]):
            return None
        texts = [text or b"" for text in (inputs.before, inputs.after, outputs.before, outputs.after)]
        old_a, old_b, new_a, new_b = (mask(text)[0].split(b"\n") for text in texts)
        fates = [Sides(texts[i], texts[i + 2], inputs.language, spliced=True).diff() for i in (0, 1)]
        assert fates[0] and fates[1]

        def found(reason: str, one: int, other: int) -> Divergence:
            lines = (
                (text.split(b"\n")[i] if i >= 0 else b"(gone)") for text, i in zip(texts[2:], (one, other), strict=True)
            )
            first, second = (line.strip().decode(errors="replace") for line in lines)
            alike = sum(takewhile(bool, map(eq, _NAME.sub("%", first), _NAME.sub("%", second))))
            if alike > 2 * _LEAD:  # A long line would be cut off before its difference.
                first, second = ("\u2026" + _NAME.sub("%", each)[alike - _LEAD :] for each in (first, second))
            return Divergence(pairing, reason, (first, second))

        edited = False
        for a, b in _pairs(going_in):
            if not same_line(old_a[a].strip(), old_b[b].strip()):
                edited = True
                continue
            x, y = fates[0].before_partners[a], fates[1].before_partners[b]
            if not op_name_of(old_a[a]):
                continue
            if (x < 0) != (y < 0) and not any(going_in.counts[:2]):
                return found("It removes an op in one log and keeps it in the other.", x, y)
            if x >= 0 and y >= 0 and not same_line(new_a[x].strip(), new_b[y].strip()):
                return found("The same op goes in, and comes out differently.", x, y)
        for x, y in () if edited else _pairs(coming_out):
            if not same_line(new_a[x].strip(), new_b[y].strip()):
                return found("It makes different ops from the same ones.", x, y)
        if not any(going_in.counts[:3]):
            x, y = coming_out.before_kinds.find(REMOVED), coming_out.after_kinds.find(ADDED)
            return found("The same IR goes in, and comes out differently.", x, y)
        return None


def _pairs(diff: Diff) -> Iterator[tuple[int, int]]:
    return ((a, b) for a, b in enumerate(diff.before_partners) if b >= 0 and diff.before_kinds[a] != SPELLING)


def _line_up(first: Log, second: Log) -> list[Pairing]:
    """Op by op, since threads interleave the functions differently in each run."""
    groups = [
        grouped(range(len(log.steps)), (_target(step) if step.line else None for step in log.steps))
        for log in (first, second)
    ]
    partners: dict[int, int] = {}
    for target, indices in groups[0].items():
        others = groups[1].get(target, []) if target else []
        names = [[_pass(log.steps[i]) for i in each] for log, each in ((first, indices), (second, others))]
        partners.update((indices[i], others[j]) for i, j in align(*names))
    taken = {other: index for index, other in partners.items()}
    placed: list[tuple[int, int, Pairing]] = [
        (index, -1, Pairing(step, second.steps[partners[index]] if index in partners else None))
        for index, step in enumerate(first.steps)
        if step.line
    ]
    previous = -1
    for index, step in enumerate(second.steps):
        previous = taken.get(index, previous)
        if index not in taken and step.line:
            placed.append((previous, index, Pairing(None, step)))
    return [pairing for _, _, pairing in sorted(placed, key=lambda each: each[:2])]


def _target(step: Step) -> tuple[str, str]:
    op, symbol = step.op
    op = op.removeprefix("builtin.")
    return (op, "" if op == "module" else symbol) if holds_symbols(op) else ("function", symbol)


def _pass(step: Step) -> str:
    """Names drift between versions: Canonicalizer became CanonicalizerPass."""
    return step.label.removesuffix("Pass")
