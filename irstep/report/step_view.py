"""The document for a step, a range of steps or a rewrite, and its form as plain lines."""

from collections.abc import Iterator
from itertools import islice

from irstep.analysis.failures import diagnostics_of, find_failures
from irstep.analysis.instances import instances, lines_at
from irstep.analysis.sides import Sides, cut_off_text, sides_between, sides_of
from irstep.diff.diff import Comparison
from irstep.diff.layout import quiet_stretches
from irstep.diff.result import KIND_NAMES
from irstep.log.diagnostics import Diagnostic
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Caveat, Step
from irstep.report.document import KIND_SIGNS, Document, Options
from irstep.report.listing import Line, counted, line
from irstep.report.timeline import count_parts, summary_parts

_MOST_DIAGNOSTICS_PLACED = 40
_MOST_IN_BANNER = 2


def step_document(log: Log, step: Step, options: Options, base: Step | None = None) -> tuple[Document, Sides]:
    """The document has no diff yet: `complete` adds it."""
    if base and base.number != step.number:
        first, last = sorted((base, step), key=lambda each: each.number)
        sides = sides_between(log, first, last)
        titles = f"after {first.number} {first.label}", f"after {last.number} {last.label}"
        return Document(sides, titles, [], options), sides
    sides = sides_of(log, step)
    if cut_off := cut_off_text(log, step):
        sides = Sides(None, cut_off, step.language) if step.after_dump else Sides(cut_off, None, step.language)
    banner = [line((caveat.value, "dim")) for caveat in log.caveats(step)]
    document = Document(sides, (f"before {step.target}".strip(), f"after {step.label}"), banner, options)
    text = sides.after or sides.before or b""
    unplaced = [line(("The compiler crashed here.", "error"))] * bool(step.marks("crash"))
    for each in _diagnostics(log, step):
        severity, message = each.head.severity, each.head.gist
        found = instances(text, each.op, each.op_text, each.head.place) if each.op else lines_at(text, each.head.place)
        if len(found) == 1:
            document.diagnostics.setdefault(found[0], []).append((severity, message))
        else:
            unplaced.append(line((f"{severity}: {message}", severity)))
    banner[:0] = unplaced[:_MOST_IN_BANNER]
    return document, sides


def complete(document: Document, sides: Sides) -> None:
    if sides.before is None or sides.after is None or sides.before == sides.after or document.exact:
        diff = sides.diff(document.exact)
    else:
        document.comparison = Comparison(sides.before, sides.after, sides.language, sides.spliced)
        diff = document.comparison.diff
    document.diff = diff
    document.pending = False
    if not diff:
        return
    if any(diff.counts):
        document.banner.insert(0, line(*count_parts(diff.counts), "  ", *summary_parts(diff)))
    else:
        how = "The text is the same." if sides.before == sides.after else "Nothing changed but names and spelling."
        document.banner.insert(0, line((how if diff.attributes_compared else "No op differs.", "dim")))
    generic = line((Caveat.GENERIC.value, "dim"))
    if not diff.attributes_compared and generic not in document.banner:
        document.banner.append(generic)


def unified_lines(document: Document, locations: bool) -> Iterator[Line]:
    yield from document.banner
    for number, diagnostics in document.diagnostics.items():
        yield from (
            line((f"{severity} at line {number + 1}: {message}", severity)) for severity, message in diagnostics
        )
    if not document.diff or not any(document.diff.counts):
        return
    rows, position = document.rows("unified"), 0
    width = len(str(len(rows.kinds)))
    for start, end in [*quiet_stretches(rows.kinds), (len(rows.kinds), len(rows.kinds))]:
        for old, new in zip(rows.before[position:start], rows.after[position:start], strict=True):
            side, number = (1, new) if new >= 0 else (0, old)
            kind = document.kind(side, number)
            numbers = " ".join(f"{each + 1 if each >= 0 else '':>{width}}" for each in (old, new))
            text, role = document.plain(side, number, locations), KIND_NAMES[kind]
            yield line((numbers, "dim"), (f" {KIND_SIGNS[kind]} {text}", "text" if role == "same" else role))
        if end > start:
            yield line((f"{' ' * 2 * width}    ... {counted(end - start, 'line')} the same", "dim"))
        position = end


def _diagnostics(log: Log, step: Step) -> list[Diagnostic]:
    own = list(islice(diagnostics_of(log, step, "error", "warning", "remark"), _MOST_DIAGNOSTICS_PLACED))
    if step.header and step.header.failed:  # Threads print the error after other steps' dumps.
        failures = (each for each in find_failures(log) if each.step and each.step.number == step.number)
        own = [error for each in failures for error in each.errors] + [d for d in own if d.head.severity != "error"]
    return sorted(own, key=lambda each: each.head.severity != "error")
