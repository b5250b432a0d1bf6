"""The list of steps."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from irstep.analysis.timing import Figures
from irstep.diff.result import Counts, Diff
from irstep.pipeline.log import Log
from irstep.pipeline.paths import path_text
from irstep.pipeline.steps import Status, Step
from irstep.report.listing import Line, Part, Target, counted, line

SIGNS: dict[Status, Part] = {
    "changed": ("~", "changed"),
    "unchanged": ("=", "dim"),
    "unknown": ("?", "dim"),
    "failed": ("x", "error"),
    "unfinished": ("\u2026", "warning"),
}
_MOST_OPS_NAMED = 12
_FEW_OPS = 3
_WIDEST_NAME = 60


class Row(NamedTuple):
    """All that the timeline needs of a step."""

    number: int
    name: str
    argument: str
    target: str
    status: Status
    depth: int
    run: int
    severity: str
    """The worst of its diagnostics, if any."""
    traced: bool
    stamp: int
    """Changes when the step's IR or its part of the log does."""


def row_of(log: Log, step: Step) -> Row:
    digests = [version.dump.body.digest for version in (step.before, step.after) if version]
    cut_off = step.dump.span.end if step.dump and not step.dump.body.closed else 0
    sizes = [gap.span.end for gap in step.gaps if gap.traced or gap.marks]
    return Row(
        step.number,
        step.label,
        (step.header.argument or "") if step.header else "",
        step.target,
        log.status(step),
        step.depth,
        step.run,
        _worst_severity(step),
        step.traced,
        hash((*digests, cut_off, *sizes, len(step.caveats))),
    )


def _worst_severity(step: Step) -> str:
    kinds = {mark.kind for gap in step.gaps for mark in gap.marks}
    if "crash" in kinds or "error" in kinds:
        return "error"
    if "warning" in kinds:
        return "warning"
    return "remark" if "remark" in kinds else ""


def step_as_json(log: Log, step: Step, figures: Figures | None, counts: Counts | None) -> dict[str, object]:
    found: dict[str, object] = {
        "step": step.number,
        "pass": step.name,
        "argument": step.header.argument if step.header else None,
        "target": step.target or None,
        "path": path_text(log.path(step)) or None,
        "status": log.status(step),
        "line": step.line,
        "run": step.run,
        "parent": step.parent.number if step.parent else None,
    }
    if caveats := log.caveats(step):
        found["notes"] = [caveat.value for caveat in caveats]
    if figures:
        found.update(seconds=figures.seconds, seconds_shared=figures.shared, statistics=figures.statistics)
    if counts:
        found.update(counts._asdict())
    return found


def headline(statuses: Counter[Status]) -> str:
    others = (f"{statuses[status]:,} {status}" for status in ("changed", "failed", "unfinished") if statuses[status])
    return ", ".join([counted(statuses.total(), "step"), *others])


def count_parts(counts: Counts) -> list[Part]:
    signs = zip(counts, "+-~>", ("added", "removed", "changed", "moved"), strict=True)
    return [(f" {sign}{count}", role) for count, sign, role in signs if count]


def time_in_words(figures: Figures | None) -> str:
    if not figures or figures.seconds is None:
        return ""
    amount = f"{figures.seconds:.2f}s" if figures.seconds >= 1 else f"{figures.seconds * 1000:.1f}ms"
    return f"\u03a3{amount}" if figures.shared else amount


def statistics_in_words(figures: Figures | None) -> list[str]:
    statistics = figures.statistics if figures else None
    return [f"{name}={count}" for name, count in (statistics or {}).items() if count]


def summary_parts(diff: Diff) -> list[Part]:
    """Such as `torch.aten.softmax.int -1, linalg.generic +5`, after the same by dialect if there are many."""
    ops = sorted(diff.ops.items(), key=lambda item: (-abs(item[1]), item[1], item[0]))
    parts = _with_signed_counts(ops[:_MOST_OPS_NAMED])
    if len(ops) > _MOST_OPS_NAMED:
        parts.append((f", and {len(ops) - _MOST_OPS_NAMED} more", "dim"))
    dialects = [(dialect, change) for dialect, change in diff.dialects.items() if change]
    if not dialects or len(ops) <= _FEW_OPS:
        return parts
    dialects.sort(key=lambda item: -abs(item[1]))
    return [*_with_signed_counts(dialects), (" | ", "dim"), *parts]


def _with_signed_counts(changes: Iterable[tuple[str, int]]) -> list[Part]:
    parts: list[Part] = []
    for name, change in changes:
        if parts:
            parts.append((", ", "dim"))
        parts += [(name, "text"), (f" {change:+}", "added" if change > 0 else "removed")]
    return parts


def list_lines(
    log: Log, figures: dict[int, Figures], counts: dict[int, Counts], steps: Sequence[Step] | None = None
) -> Iterator[Line]:
    """Of these steps, or of all."""
    rows = [row_of(log, step) for step in (log.steps if steps is None else steps)]
    number_width = len(str(len(log.steps)))
    name_width = min(_WIDEST_NAME, max((len(row.name) + 2 * row.depth for row in rows), default=0))
    run = 1
    for row in rows:
        if row.run != run:
            run = row.run
            yield line((f"-- run {run} --", "heading"))
        sign, role = SIGNS[row.status]
        indented_name = "  " * row.depth + row.name
        yield line(
            (f"{row.number:>{number_width}} ", "dim"),
            (f"{sign} {row.status:<10} ", role),
            f"{indented_name:<{name_width}}  ",
            (row.target, "dim"),
            *_notes(row, figures.get(row.number), counts.get(row.number)),
            target=Target(row.number),
        )
    yield line((headline(Counter(row.status for row in rows)), "heading"))


def _notes(row: Row, figures: Figures | None, counts: Counts | None) -> list[Part]:
    parts = count_parts(counts) if counts else []
    if figures:
        parts += [(f"  {words}", "dim") for words in (time_in_words(figures), *statistics_in_words(figures)) if words]
    if row.severity:
        parts.append((f"  {row.severity}", row.severity))
    return parts
