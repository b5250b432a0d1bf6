"""One self-contained HTML page. All that comes from the log is escaped, and the page may load nothing."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from itertools import islice
from pathlib import Path
from string import Template

from irstep.analysis.patterns import Summary, summarise
from irstep.analysis.why import explain_all
from irstep.diff.result import KIND_NAMES
from irstep.ir.display import inert
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step
from irstep.report import paint
from irstep.report.document import KIND_SIGNS, Document, Options
from irstep.report.listing import Line, counted, line
from irstep.report.patterns import table_lines
from irstep.report.step_view import complete, step_document
from irstep.report.theme import Theme
from irstep.report.timeline import SIGNS, headline
from irstep.report.why import why_lines

_BUDGET = 8 << 20
"""What a bug tracker takes as an attachment."""
_MOST_ROWS = 1500
_LONGEST_LINE = 600


def export_page(log: Log, steps: Sequence[Step], theme: Theme) -> tuple[str, int]:
    """The page, and how many diffs did not fit in it."""
    failures = [each for number, found in enumerate(explain_all(log), 1) for each in why_lines(found, number)]
    sections = [f'<section id="why"><h2>Why it failed</h2>{_listing(failures)}</section>'] if failures else []
    timeline, size, left_out = [], 0, 0
    for step in log.through(steps):
        status = log.status(step)
        sign, role = SIGNS[status]
        entry = f'<b class="{role}">{sign}</b> {step.number} {"&nbsp;" * step.depth}{_text(step.label)}'
        wanted = status != "unchanged"
        if wanted and (size < _BUDGET or status == "failed"):
            sections.append(_section(log, step))
            size += len(sections[-1])
            timeline.append(f'<a href="#s{step.number}">{entry}</a>')
        else:
            left_out += wanted
            timeline.append(f"<p>{entry}</p>")
    template = Path(__file__).with_name("export.html").read_text(encoding="utf-8")
    script = template.partition("<script>")[2].partition("</script>")[0]
    note = f" ({counted(left_out, 'diff')} left out for size)" if left_out else ""
    page = Template(template).substitute(
        title=_text(Path(log.name).name),
        headline=headline(Counter(log.status(step) for step in steps)) + note,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        styles="\n".join(_css(theme)),
        timeline="\n".join(['<a href="#why">Why it failed</a>'] * bool(failures) + timeline),
        sections="\n".join(sections),
    )
    return page, left_out


def _section(log: Log, step: Step) -> str:
    document, sides = step_document(log, step, Options())
    complete(document, sides)
    summary = summarise(log, [step]) if step.traced else Summary()
    summary.tallies = {key: tally for key, tally in summary.tallies.items() if tally.all_applied}
    patterns = list(table_lines(summary, "applied"))[1:] if summary.tallies else []
    title = f"{step.number} {_text(step.label)} <small>{_text(step.target)}</small>"
    table = f"<table>{''.join(_rows(document))}</table>"
    return f'<section id="s{step.number}"><h2>{title}</h2>{_listing([*document.banner, *patterns])}{table}</section>'


def _rows(document: Document) -> Iterator[str]:
    rows, position, shown = document.rows("split"), 0, 0
    sides = (0, 1) if document.diff else (document.last_side,)
    total = len(rows.kinds)
    for start, end in [*document.folds("split"), (total, total)]:
        for row in islice(range(position, start), _MOST_ROWS - shown):
            yield "<tr>" + "".join(_cell(document, side, (rows.after if side else rows.before)[row]) for side in sides)
            shown += 1
            for severity, message in document.diagnostics.get(
                (rows.after if document.last_side else rows.before)[row], ()
            ):
                yield f'<tr><th><td colspan=3 class="{severity}">^ {severity}: {_text(message)}'
        if shown >= _MOST_ROWS:
            yield '<tr><td colspan=4 class="fold">The rest is left out for size; irstep diff shows it all.'
            return
        if end > start:
            yield f'<tr><td colspan=4 class="fold">{counted(end - start, "line")} the same'
        position = end


def _cell(document: Document, side: int, number: int) -> str:
    if number < 0:
        return "<th><td>"
    kind = document.kind(side, number)
    text, marks = document.shown(side, number, locations=False)
    text = text if len(text) <= _LONGEST_LINE else text[:_LONGEST_LINE] + "\u2026"
    codes = bytearray(paint.syntax(text))
    paint.flag(codes, marks, paint.MARKED)
    return f'<th>{number + 1} {KIND_SIGNS[kind]}<td class="{KIND_NAMES[kind]}_row">{_painted(text, codes)}'


def _painted(text: str, codes: bytearray) -> str:
    spans = (
        (escape(part, quote=False), "marked" if code & paint.MARKED else paint.ROLES[code])
        for part, code in paint.runs(text, codes)
    )
    return "".join(part if role in ("text", "value") else f"<i class={role}>{part}</i>" for part, role in spans)


def _listing(lines: Sequence[Line]) -> str:
    shown = ("".join(f"<i class={role}>{_text(text)}</i>" for text, role in each.parts) for each in lines or [line()])
    return "<pre>" + "\n".join(shown) + "</pre>"


def _text(text: str) -> str:
    return escape(inert(text))


def _css(theme: Theme) -> Iterator[str]:
    for role, style in theme.styles.items():
        yield f"{'body' if role == 'text' else '.' + role} {{ {style.get_html_style()} }}"
