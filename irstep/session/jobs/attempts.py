"""The drilldown of a step that has no trace: its attempts from an action log or a rerun, and their replay."""

from collections.abc import Iterator
from copy import copy

from irstep.analysis.replay import Replay, recorded_executions
from irstep.analysis.sides import Sides, sides_of
from irstep.errors import IrstepError
from irstep.ir.short_names import ShortNames
from irstep.log.actions import Execution
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step
from irstep.report.listing import counted, paragraph
from irstep.report.patterns import attempt_lines
from irstep.rerun.risks import NeedsConsent
from irstep.rerun.tool import Tool
from irstep.session.batches import Batch, Heading, NotRun, Replayed, batches, note
from irstep.session.jobs.tool import named_tool, not_run
from irstep.session.workspace import Workspace

Listed = Batch | Heading | Replayed | NotRun

_NO_ATTEMPT = (
    "The action log shows no pattern attempt in this pass.\n"
    "Folds, and changes that a pass makes by itself, are not logged."
)


def without_trace(workspace: Workspace, step: Step, allowed: frozenset[str], *, declined: bool) -> Iterator[Listed]:
    request = workspace.request
    if tool := named_tool(workspace, allowed):
        try:
            yield from _rerun(workspace.log, step, tool, declined=declined)
        except NeedsConsent as refusal:
            yield not_run(refusal)
        except IrstepError as error:
            if not request.actions:
                raise
            yield from _recorded(workspace.log, step, request.actions)
            yield Heading("outcomes unknown", f"Not replayed: {error}")
    elif request.actions:
        yield from _recorded(workspace.log, step, request.actions)


def short_names(log: Log, step: Step) -> ShortNames:
    sides = sides_of(log, step, blobs=False)
    return ShortNames(sides.before, sides.after)


def _recorded(log: Log, step: Step, action_log: str) -> Iterator[Listed]:
    execution = recorded_executions(log, action_log).get(step.number)
    if not execution:
        yield note("The action log lacks this step.")
        return
    _shorten_ops(execution, short_names(log, step))
    yield from _with_unknown_outcomes(execution)
    if execution.attempts:
        tried = counted(len(execution.attempts), "attempt")
        yield Heading(f"{tried}, outcomes unknown; give --tool PATH to replay them")


def _rerun(log: Log, step: Step, tool: Tool, *, declined: bool) -> Iterator[Listed]:
    yield Heading("rerunning the step")
    replay = Replay(log, step, tool)
    _shorten_ops(replay.execution, short_names(log, step))
    total = len(replay.execution.attempts)
    tried = counted(total, "attempt")
    yield Heading(f"{tried}, replaying" if total else "")
    yield from _with_unknown_outcomes(replay.execution)
    if not total:
        return
    effects: dict[int, Sides] = {}
    problem = ""
    try:
        for effect in replay.effects(lambda _: log.on_progress(replay.replayed / total)):
            effects[effect.attempt] = effect.sides
    except IrstepError as error:
        problem = str(error)
    if problem and not effects:
        yield Heading(f"{tried}, outcomes unknown", f"Not replayed: {problem}")
        return
    settled = copy(replay.execution)
    settled.attempts = settled.attempts[: replay.replayed]
    lines = list(attempt_lines(settled, set(effects), declined))
    yield Replayed(lines or list(paragraph("No attempt changed the IR. Space d shows them.", "dim")), effects)
    changed = sum(attempt > 0 for attempt in effects)
    if problem:
        yield Heading(
            f"{changed} of the first {replay.replayed:,} of {tried} changed the IR", f"Not all were replayed: {problem}"
        )
    else:
        yield Heading(f"{changed} of {tried} changed the IR, by replay")


def _shorten_ops(execution: Execution, names: ShortNames) -> None:
    execution.attempts = [attempt._replace(op_text=names.in_line(attempt.op_text)) for attempt in execution.attempts]


def _with_unknown_outcomes(execution: Execution) -> Iterator[Batch]:
    if execution.attempts:
        yield from batches(attempt_lines(execution, None, declined=True))
    else:
        yield note(_NO_ATTEMPT)
