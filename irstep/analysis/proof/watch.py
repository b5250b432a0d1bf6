"""Chooses the ops whose pattern attempts a rerun logs.

To log one attempt, the compiler numbers all values of the function. Logging all of them takes time in the square of
its length, which is minutes for a large model.
"""

from collections.abc import Iterator, Mapping
from itertools import islice, zip_longest
from typing import NamedTuple

from irstep.diff.changes.result import Change
from irstep.diff.diff import Comparison
from irstep.rerun.tool import INPUT, Tool

ACTION_LOG = "actions.log"

_FILTER = "--log-mlir-actions-filter"
_FLAGS = (f"--log-actions-to={ACTION_LOG}", "--mlir-print-assume-verified")
_MOST_OPS_TIMES_LINES = 10_000_000
_MOST_OPS_IN_FILTER = 2000
"""A command's argument may be at most 128 kB long."""


class Watch(NamedTuple):
    """The ops before whose attempts are logged, the flags that ask for that, and what to tell the user."""

    ops: set[int]
    flags: list[str]
    notes: list[str]


def how_to_watch(comparison: Comparison, lines: Mapping[int, int], tool: Tool) -> Watch:
    """`lines` has the line in the compiler's input for each line of the step's op before."""
    if not tool.has(_FILTER):
        return Watch(set(), [], [f"Patterns are not named, since {tool.name} has no --log-actions-to."])
    affordable = _MOST_OPS_TIMES_LINES // _longest_function(comparison)
    if len(lines) <= affordable:
        return Watch(set(lines), [*_FLAGS], [])
    ops = lines.keys() & _sample(comparison, min(affordable, _MOST_OPS_IN_FILTER))
    # The filter also hides the pass and its drivers, unless it names the ops that they run on.
    before = comparison.sources.before
    functions = (op for op in before.program.parts if before.is_function(op) and op in lines)
    named = {min(lines), *ops, *islice(functions, _MOST_OPS_IN_FILTER)}
    note = f"Logging every attempt would take long here, so patterns were read for {len(ops):,} of the changes."
    return Watch(ops, [*_FLAGS, _filter_for(sorted(lines[op] for op in named))], [note])


def _sample(comparison: Comparison, size: int) -> Iterator[int]:
    """Sources from each group in turn. Only changes that add ops are taken, since few others can be named."""
    groups = comparison.changes.groups
    share = max(1, size // len(groups))
    chosen = [group.changes[:share] for group in groups if _adds_ops(comparison, group.changes[0])]
    in_turn = (change for changes in zip_longest(*chosen) for change in changes if change)
    return islice((change.source for change in in_turn if change.source is not None), size)


def _adds_ops(comparison: Comparison, change: Change) -> bool:
    return change.source is not None and any(map(comparison.sources.after.is_unpaired, change.after))


def _filter_for(lines: list[int]) -> str:
    """MLIR forgets each location but the last if it is short enough to fit inside a std::string, hence the zeros."""
    return f"{_FILTER}=" + ",".join(f"{INPUT}:{line:#014x}" for line in lines)


def _longest_function(comparison: Comparison) -> int:
    lengths = [1]
    for side in (comparison.sources.before, comparison.sources.after):
        functions = set(filter(side.is_function, side.program.parts))
        innermost = functions.difference(side.program.parents[op] for op in functions)
        lengths += (side.program.last_line(op) - op for op in innermost)
    return max(lengths)
