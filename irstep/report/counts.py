"""Counts across the pipeline: the matches of a search, and the ops of each dialect."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from irstep.analysis.counting import Change
from irstep.pipeline.steps import Step
from irstep.report.listing import BLANK, Line, Part, Target, line

NO_MATCH = "No dump has a match."
_LEVELS = " \u2581\u2582\u2583\u2584\u2585\u2586\u2587"
_FILLS = "\u2588\u2593\u2592\u2591\u25a0\u25cf\u25c6"
_BAR_ROLES = ("op", "type", "string", "symbol", "attribute", "number", "keyword")
_CHART_WIDTH = 60
_BAR_WIDTH = 32


def change_line(change: Change) -> Line:
    step, before, after = change
    delta: Part = (
        ("already", "dim") if before is None else (f"{after - before:+}", "added" if after > before else "removed")
    )
    return line(
        (f"{step.number:>5} ", "dim"),
        (f"{delta[0]:>8} ", delta[1]),
        f"{'?' if before is None else before:>6} -> {after:<6} ",
        (f"{'  ' * step.depth}{step.label}  ", "heading"),
        (step.target, "dim"),
        target=Target(step.number),
    )


def change_as_json(change: Change) -> dict[str, object]:
    step = change.step
    return {
        "step": step.number,
        "pass": step.name,
        "target": step.target,
        "before": change.before,
        "after": change.after,
    }


def overview_lines(points: Sequence[tuple[Step, Counter[str]]]) -> Iterator[Line]:
    peaks: Counter[str] = Counter()
    for _, counts in points:
        peaks |= counts
    if not peaks:
        yield line(("No dump shows any op, so there is nothing to count.", "dim"))
        return
    dialects = [name for name, _ in peaks.most_common()]
    fills = {name: (fill, role) for name, fill, role in zip(dialects, _FILLS, _BAR_ROLES, strict=False)}
    other: Part = ("\u00b7", "dim")
    edges = [column * len(points) // _CHART_WIDTH for column in range(_CHART_WIDTH + 1)]
    columns = [points[start : max(end, start + 1)] for start, end in pairwise(edges)]
    width = max(map(len, dialects))
    first, last = f"step {points[0][0].number}", f"step {points[-1][0].number}"
    yield line((f"{'':<{width + 3}}{first:<{_CHART_WIDTH - len(last)}}{last}     peak", "dim"))
    for name in dialects:
        fill, role = fills.get(name, other)
        heights = (-(-max(counts[name] for _, counts in column) * 7 // peaks[name]) for column in columns)
        yield line(
            (f"{fill} ", role), f"{name:<{width}} ", ("".join(_LEVELS[h] for h in heights), role), f" {peaks[name]:>8,}"
        )
    yield BLANK
    largest = max(counts.total() for _, counts in points)
    for step, counts in points:
        bar: list[Part] = []
        passed = 0
        for name in (name for name in dialects if counts[name]):
            fill, role = fills.get(name, other)
            cells = round((passed + counts[name]) * _BAR_WIDTH / largest) - round(passed * _BAR_WIDTH / largest)
            bar.append((fill * cells, role))
            passed += counts[name]
        padding = " " * (_BAR_WIDTH - round(passed * _BAR_WIDTH / largest))
        leaders = ", ".join(f"{name} {count:,}" for name, count in counts.most_common(3))
        yield line(
            (f"{step.number:>5} ", "dim"),
            *bar,
            f"{padding} {passed:>8,}  ",
            (step.label, "heading"),
            (f"  {leaders}", "dim"),
            target=Target(step.number),
        )


def overview_as_json(points: Sequence[tuple[Step, Counter[str]]]) -> dict[str, object]:
    return {"steps": [{"step": step.number, "pass": step.name, "dialects": dict(counts)} for step, counts in points]}
