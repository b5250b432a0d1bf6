"""Jobs behind the pattern drilldown."""

from collections.abc import Iterator

from irstep.analysis.patterns import NO_TRACE, Summary, summarise_tail
from irstep.analysis.rewrites import fate_of, op_text, rewrite_sides
from irstep.analysis.sides import Sides
from irstep.errors import IrstepError
from irstep.log.trace import Event
from irstep.pipeline.steps import Step
from irstep.report.document import Document, Options
from irstep.report.listing import Rewrite, Target, counted, line, paragraph
from irstep.report.patterns import attempt_lines, loop_in_words, rewrite_lines, totals
from irstep.report.step_view import step_document
from irstep.session.batches import Batch, Heading, Replayed, batch_of, batches
from irstep.session.jobs.documents import staged
from irstep.session.workspace import Workspace

_NO_DUMP = "The log has no dump of this one rewrite, so the whole step is shown."
_NOT_IN_TRACE = (
    "The log has no pattern trace for this pass.\n"
    "It may use no patterns, or a driver that --debug-only did not name "
    "(greedy-rewriter, dialect-conversion, walk-rewriter)."
)
_NO_ATTEMPT = (
    "The action log shows no pattern attempt in this pass.\n"
    "Folds, and changes that a pass makes by itself, are not logged."
)
_NO_BEFORE = "The log does not show this op just before the rewrite."


def drilldown(workspace: Workspace, number: int, declined: bool) -> Iterator[Batch | Heading | Replayed]:
    log, request = workspace.log, workspace.request
    step = log.step(number)
    if not step.traced:
        if request.tool or request.actions:
            yield from _without_trace(workspace, step, declined)
        else:
            traced = any(each.traced for each in log.steps)
            yield batch_of(list(paragraph(_NOT_IN_TRACE if traced else NO_TRACE, "dim")))
        return
    summary, shown = Summary(), False
    for batch in batches(rewrite_lines(log, step, declined, summary)):
        shown = True
        yield batch
        yield _heading(summary)
    if not shown:
        yield batch_of([line(("No pattern applied. Space d shows the attempts that declined.", "dim"))])
    yield _heading(summary)


def loop(workspace: Workspace, number: int) -> Iterator[str]:
    """A rewrite loop at the end of a growing log. Only its last stretch is read, however long it has run."""
    log = workspace.log
    for found in summarise_tail(log, log.step(number)).loops.values():
        yield f"Rewrite loop: {' -> '.join(found.cycle)}, at least {found.rounds:,} times. Enter shows it."


def rewrite(
    workspace: Workspace, number: int, chosen: Rewrite, earlier: list[int], replayed: Sides | None, options: Options
) -> Iterator[Document]:
    log = workspace.log
    step = log.step(number)
    echo = op_text(log, step, chosen.op_line) if chosen.op_line else ""
    banner = [line(" ", (echo, "code"))] if echo else []
    sides = replayed or (rewrite_sides(log, step, chosen.dump_line, earlier) if chosen.dump_line else Sides(None, None))
    if sides.after is None:
        document, sides = step_document(log, step, options)
        document.banner[:0] = [*banner, line((_NO_DUMP, "dim"))]
        return staged(document, sides, options)
    if sides.before is None:
        banner.append(line((_NO_BEFORE, "dim")))
    return staged(Document(sides, ("before the rewrite", f"after {chosen.title}"), banner, options), sides, options)


def fate(workspace: Workspace, number: int, inserted: Event) -> Iterator[Target]:
    if not (found := fate_of(workspace.log, workspace.log.step(number), inserted)):
        raise IrstepError(f"no later rewrite in the log touches this {inserted.op}")
    yield Target(found[0].number, log_line=found[1].line)


def _heading(summary: Summary) -> Heading:
    worst = max(summary.loops.values(), key=lambda each: each.rounds, default=None)
    return Heading(totals(summary), loop_in_words(worst) if worst else "")


def _without_trace(workspace: Workspace, step: Step, declined: bool) -> Iterator[Batch | Heading | Replayed]:
    from irstep.analysis.replay import Rerun, recorded_executions

    log, request = workspace.log, workspace.request
    rerun = Rerun(log, step, request.tool) if request.tool else None
    yield Heading("rerunning the step" if rerun else "")
    execution = recorded_executions(log, request.actions).get(step.number) if request.actions else None
    execution = execution or (rerun.attempts() if rerun else None)
    if not execution or not execution.attempts:
        yield Heading("")
        yield batch_of(list(paragraph(_NO_ATTEMPT if execution else "The action log lacks this step.", "dim")))
        return
    tried = counted(len(execution.attempts), "attempt")
    yield from batches(attempt_lines(execution, None, declined))
    if not rerun:
        yield Heading(f"{tried}, outcomes unknown; give --tool PATH to replay them")
        return
    yield Heading(f"{tried}, replaying")
    try:
        effects = dict(rerun.effects(execution))
    except IrstepError as error:
        yield Heading(f"{tried}, outcomes unknown", f"Not replayed: {error}")
        return
    lines = list(attempt_lines(execution, set(effects), declined))
    yield Replayed(lines or [line(("No attempt changed the IR. Space d shows them.", "dim"))], effects)
    yield Heading(f"{len(effects.keys() - {0})} of {tried} changed the IR, by replay")
