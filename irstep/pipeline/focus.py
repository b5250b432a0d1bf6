"""The steps on one op and on everything inside it."""

from collections import defaultdict

from irstep.ir.outline import holds_symbols
from irstep.pipeline.log import Log
from irstep.pipeline.paths import OpPath
from irstep.pipeline.steps import Step


def steps_on(log: Log, symbol: str) -> list[Step]:
    """The steps on or inside the ops whose symbol is exactly `symbol`, which may start with `@`."""
    symbol = symbol.removeprefix("@").strip('"')
    runs: defaultdict[int, dict[Step, OpPath]] = defaultdict(dict)
    for step in log.steps:
        runs[step.run][step] = log.path(step)
    found = []
    for paths in runs.values():
        inside = [step for step, path in paths.items() if any(level.symbol == symbol for level in path)]
        if inside:
            found += inside + _after_linking(inside, paths)
    return sorted(found, key=lambda step: step.number)


def _after_linking(inside: list[Step], paths: dict[Step, OpPath]) -> list[Step]:
    """The steps on the op's functions once a pass has moved them into a new op, as IREE does to link executables."""
    last = inside[-1].number
    earlier = {path for step, path in paths.items() if step.number <= last}
    own = {paths[step] for step in inside}
    # A helper function that other executables hold too is not this one's alone.
    functions = {_function(path) for path in own} - {_function(path) for path in earlier - own} - {""}
    holders = {path[1:2] for path in earlier}
    return [
        step
        for step, path in paths.items()
        if step.number > last and _function(path) in functions and path[1:2] not in holders
    ]


def _function(path: OpPath) -> str:
    return path[-1].symbol if path and not holds_symbols(path[-1].op) else ""
