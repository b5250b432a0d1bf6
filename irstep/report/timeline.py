"""The list of steps."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irstep.analysis.timing import Figures
from irstep.diff.result import Counts, Diff
from irstep.pipeline.log import Log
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
    kinds = {mark.kind for gap in step.gaps for mark in gap.marks}
    severity = next((kind for kind in ("crash", "error", "warning", "remark") if kind in kinds), "") if kinds else ""
    digests = [version.dump.body.digest for version in (step.before, step.after) if version]
    cut_off = step.dump.span.end if step.dump and not step.dump.body.closed else 0
    sizes = [gap.span.end for gap in step.gaps if gap.traced or gap.marks]
    return Row(
        step.number,
        step.label,
        (step.header and step.header.argument) or "",
        step.target,
        log.status(step),
        step.depth,
        step.run,
        "error" if severity == "crash" else severity,
        step.traced,
        hash((*digests, cut_off, *sizes, len(step.caveats))),
    )


def step_as_json(log: Log, step: Step, figures: Figures | None, counts: Counts | None) -> dict[str, object]:
    found: dict[str, object] = {
        "step": step.number,
        "pass": step.name,
        "argument": step.header.argument if step.header else None,
        "target": step.target or None,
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
    return "\u03a3" * figures.shared + amount


def statistics_in_words(figures: Figures | None) -> list[str]:
    statistics = figures.statistics if figures else None
    return [f"{name}={count}" for name, count in (statistics or {}).items() if count]


def summary_parts(diff: Diff) -> list[Part]:
    """Such as `torch.aten.softmax.int -1, linalg.generic +5`, and then the same by dialect."""

    def listed(changes: Iterable[tuple[str, int]]) -> list[Part]:
        parts: list[Part] = []
        for name, change in changes:
            parts += [(", ", "dim"), (name, "text"), (f" {change:+}", "added" if change > 0 else "removed")]
        return parts[1:]

    ranked = sorted(diff.ops.items(), key=lambda item: (-abs(item[1]), item[1], item[0]))
    parts = listed(ranked[:_MOST_OPS_NAMED])
    if len(ranked) > _MOST_OPS_NAMED:
        parts.append((f", and {len(ranked) - _MOST_OPS_NAMED} more", "dim"))
    dialects = listed(sorted((item for item in diff.dialects.items() if item[1]), key=lambda item: -abs(item[1])))
    return [*dialects, (" | ", "dim"), *parts] if dialects and len(ranked) > 3 else parts


def list_lines(log: Log, figures: dict[int, Figures], counts: dict[int, Counts]) -> Iterator[Line]:
    rows = [row_of(log, step) for step in log.steps]
    number_width = len(str(len(rows)))
    name_width = min(60, max(len(row.name) + 2 * row.depth for row in rows))
    run = 1
    for row in rows:
        if row.run != run:
            yield line((f"-- run {row.run} --", "heading"))
        run, (sign, role), found = row.run, SIGNS[row.status], figures.get(row.number)
        statistics = (found and found.statistics) or {}
        extras = [time_in_words(found), *(f"{name}={value}" for name, value in statistics.items() if value)]
        yield line(
            (f"{row.number:>{number_width}} ", "dim"),
            (f"{sign} {row.status:<10} ", role),
            f"{'  ' * row.depth + row.name:<{name_width}}  ",
            (row.target, "dim"),
            *(count_parts(counts[row.number]) if row.number in counts else ()),
            *((f"  {extra}", "dim") for extra in extras if extra),
            *([(f"  {row.severity}", row.severity)] if row.severity else []),
            target=Target(row.number),
        )
    yield line((headline(Counter(row.status for row in rows)), "heading"))
