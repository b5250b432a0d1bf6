"""Jobs whose answer is a listing."""

from collections.abc import Iterator

from irstep.analysis import counting
from irstep.analysis.compare import Comparison
from irstep.analysis.history import history as history_of
from irstep.analysis.patterns import summarise
from irstep.analysis.why import explain_all
from irstep.errors import IrstepError
from irstep.ir.display import size_in_words
from irstep.log.spans import Span
from irstep.report.compare import compare_lines
from irstep.report.counts import NO_MATCH, change_line, overview_lines
from irstep.report.history import history_lines
from irstep.report.listing import Target, line, paragraph
from irstep.report.patterns import table_lines
from irstep.report.why import NO_FAILURE, why_lines
from irstep.session.batches import Batch, Verdicts, batch_of, batches, raw_batches
from irstep.session.workspace import Workspace
from irstep.source.store import Store

_RAW_PAGE = 48 << 20


def why(workspace: Workspace) -> Iterator[Batch]:
    number = 0
    for number, explanation in enumerate(explain_all(workspace.log), 1):
        yield batch_of(list(why_lines(explanation, number)))
    if not number:
        yield batch_of([line((NO_FAILURE, "dim"))])


def history(workspace: Workspace, number: int, at: int, before: bool) -> Iterator[Batch]:
    return batches(history_lines(history_of(workspace.log, workspace.log.step(number), at, before)))


def find(workspace: Workspace, pattern: str) -> Iterator[Batch]:
    found = batches(map(change_line, counting.find(workspace.log, pattern)))
    yield next(found, None) or batch_of([line((NO_MATCH, "dim"))])
    yield from found


def overview(workspace: Workspace) -> Iterator[Batch]:
    return batches(overview_lines(list(counting.overview(workspace.log))))


def table(workspace: Workspace, number: int | None, order: str) -> Iterator[Batch]:
    log = workspace.log
    return batches(table_lines(summarise(log, [log.step(number)] if number else log.steps), order))


def compare(workspace: Workspace) -> Iterator[Batch | Verdicts]:
    if not workspace.other:
        raise IrstepError("there is no other run; use `irstep compare`, or rerun under `irstep run`")
    comparison = Comparison(workspace.log, workspace.other)
    pairings = [each for each in comparison.pairings if each.first]
    differing = frozenset(each.first.number for each in pairings if each.first and comparison.results_differ(each))
    divergence = comparison.divergence
    first = divergence.at.first.number if divergence and divergence.at.first else min(differing, default=None)
    yield Verdicts(differing, first)
    yield from batches(compare_lines(comparison))


def raw(workspace: Workspace, number: int | None, around: int | None, constants: bool) -> Iterator[Batch]:
    """A step's own lines, or all of a log that has no steps. A long stretch comes a page at a time."""
    log = workspace.log
    step = log.step(number) if number else None
    spans = step.spans() if step else [Span(0, log.scanner.size, 1)]
    marks = {mark.line: mark.kind for gap in (step.gaps if step else ()) for mark in gap.marks}
    is_long = sum(span.end - span.start for span in spans) > _RAW_PAGE
    sent, earlier = 0, None
    for first, text in (block for span in spans for block in log.texts.unwrapped(span)):
        if is_long and around and not sent and first + text.count(b"\n") <= around:
            earlier = first
            continue
        if (earlier and not sent) or sent > _RAW_PAGE:
            words, to = ("later", first) if sent else ("earlier", earlier)
            yield batch_of([line((f"Enter shows {words} lines", "accent"), target=Target(number or 0, log_line=to))])
            if sent:
                return
        sent += len(text)
        yield from raw_batches(text, first, number or 0, marks, constants)


def diagnostic_lines(workspace: Workspace, number: int) -> Iterator[list[int]]:
    yield [mark.line for mark in workspace.log.step(number).marks("error", "warning", "remark", "crash")]


def _stdout_of(workspace: Workspace) -> Store:
    if not (compilation := workspace.request.compile):
        raise IrstepError("standard output is kept apart only under `irstep run`")
    return compilation.stdout


def stdout(workspace: Workspace, constants: bool) -> Iterator[Batch]:
    store = _stdout_of(workspace)
    size = store.size()
    if size:
        yield from raw_batches(store.read(0, _RAW_PAGE), 1, 0, {}, constants)
    if not size or size > _RAW_PAGE:
        words = (
            f"{size_in_words(size)} in all; :stdout FILE saves it" if size else "The compiler wrote no standard output."
        )
        yield batch_of(list(paragraph(words, "dim")))


def save(workspace: Workspace, path: str, overwrite: bool, of_stdout: bool) -> Iterator[str]:
    store = _stdout_of(workspace) if of_stdout else workspace.log.store
    try:
        store.save(path, overwrite)
    except FileExistsError:
        raise IrstepError(f"{path} exists; add ! to overwrite it") from None
    yield f"wrote {size_in_words(store.size())} to {path}"
