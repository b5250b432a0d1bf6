"""Jobs whose answer is a listing."""

from collections.abc import Iterator
from typing import Any

from irstep.analysis.compare import Comparison
from irstep.errors import IrstepError
from irstep.ir.display import size_in_words
from irstep.log.spans import Span
from irstep.questions.question import Question
from irstep.report.compare import compare_lines
from irstep.report.listing import Target, line, paragraph
from irstep.session.batches import Batch, Verdicts, batch_of, batches, raw_batches
from irstep.session.workspace import Workspace
from irstep.source.store import Store
from irstep.source.writer import Writer

_RAW_PAGE = 48 << 20


def ask(workspace: Workspace, question: Question[Any]) -> Iterator[Batch]:
    return batches(question.lines_as_found(workspace.log))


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
    writer = Writer(workspace.request.inputs, force=overwrite, force_option="!")
    size = writer.write(path, store.original_chunks())
    yield f"wrote {size_in_words(size)} to {path}"
