"""Jobs that add to the groups of a step what a trace or a rerun shows."""

from collections.abc import Iterator

from irstep.analysis.proof import Explained, explain
from irstep.analysis.sides import sides_of
from irstep.diff.diff import Comparison
from irstep.pipeline.log import Log
from irstep.rerun.risks import NeedsConsent
from irstep.rerun.tool import Tool
from irstep.session.batches import NotRun
from irstep.session.jobs.tool import named_tool, not_run
from irstep.session.workspace import Workspace


def by_trace(workspace: Workspace, number: int) -> Iterator[Explained]:
    return _explained(workspace.log, number, tool=None)


def by_rerun(workspace: Workspace, number: int, allowed: frozenset[str]) -> Iterator[Explained | NotRun]:
    try:
        yield from _explained(workspace.log, number, named_tool(workspace, allowed))
    except NeedsConsent as refusal:
        yield not_run(refusal)


def _explained(log: Log, number: int, tool: Tool | None) -> Iterator[Explained]:
    step = log.step(number)
    sides = sides_of(log, step)
    if sides.before is not None and sides.after is not None:
        yield explain(log, step, Comparison(sides.before, sides.after, sides.language, sides.spliced), tool)
