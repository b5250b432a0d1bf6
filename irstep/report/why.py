"""A failure explained: as lines, as JSON, and as the body of a bug report."""

import re
from collections.abc import Iterator, Sequence

from irstep.analysis.origins import Origin
from irstep.analysis.patterns import describe
from irstep.analysis.why import Explanation, outcome_of
from irstep.log.crash import Frame
from irstep.log.trace import Node
from irstep.report.listing import BLANK, Line, Part, Target, line

NO_FAILURE = "No error, failed pass or crash was seen in the log."
_MOST_FRAMES = 6
_LONGEST_TEXT = 2000


def why_lines(explanation: Explanation, number: int) -> Iterator[Line]:
    failure = explanation.failure
    here = failure.shown_in.number
    if number > 1:
        yield BLANK
    kind = "crash" if failure.crash else "error"
    title = f"{'Crash' if failure.crash else 'Failure'} {number}"
    yield _fact(
        title,
        (failure.message if failure.crash or not failure.errors else failure.errors[0].head.gist, "error"),
        log_line=failure.line,
        step=here,
        role="heading",
    )
    for index, error in enumerate(failure.errors):
        if index:
            yield _fact(kind, (error.head.message, "error"), log_line=error.head.line, step=here)
        if error.head.place and not error.head.place.startswith("<unknown>"):
            yield _fact("at", error.head.place, "  ", (error.source, "dim"))
        for note in error.notes:
            place = "" if note.place == error.head.place else f"  ({note.place})"
            has_own_row = note.message.startswith(("see current operation", "see existing live user"))
            text = note.gist if has_own_row and explanation.origin else f"{note.gist} {note.op_text}"
            yield _fact("note", text, (place, "dim"), log_line=note.line, step=here)
    step = failure.step
    where = f" (step {step.number}, on {step.target})" if step else ""
    yield _fact(
        "pass",
        (failure.culprit or "unknown", "accent"),
        where,
        (f": {failure.basis}", "dim"),
        step=step.number if step else None,
    )
    for label, origin in (("op", explanation.origin), ("live user", explanation.user)):
        if origin:
            yield from _origin_lines(label, origin, here)
    yield from _chain_lines(explanation.chain, here)
    if rewrite := explanation.last_rewrite:
        yield _fact("last rewrite", f"{describe(rewrite)}, {rewrite.outcome}", log_line=rewrite.line, step=here)
    for event in explanation.replaced_twice:
        yield _fact("replaced twice", (f"{event.op} ({event.address:#x})", "error"), log_line=event.line, step=here)
    yield from _frame_lines(failure.crash.frames if failure.crash else (), here)
    for index, (log_line, text) in enumerate(explanation.stray):
        yield _fact("" if index else "printed before", text, log_line=log_line, step=here)


def why_as_json(explanations: Sequence[Explanation]) -> dict[str, object]:
    return {
        "outcome": outcome_of([each.failure for each in explanations]),
        "failures": [_failure_as_json(each) for each in explanations],
    }


def why_as_markdown(explanations: Sequence[Explanation]) -> str:
    """All that comes from the log stands in code fences, so none of it is read as Markdown or HTML."""
    sections = []
    for number, explanation in enumerate(explanations, 1):
        body = "\n".join(each.text.rstrip() for each in why_lines(explanation, number)).strip("\n")
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
        sections.append(
            f"### {'Crash' if explanation.failure.crash else 'Failure'} {number}\n\n{fence}text\n{body}\n{fence}"
        )
    return "\n\n".join(sections) or NO_FAILURE


def _frame_lines(frames: Sequence[Frame], here: int) -> Iterator[Line]:
    has_names = any(frame.is_named for frame in frames[:_MOST_FRAMES])
    for index, frame in enumerate(frames[: _MOST_FRAMES if has_names else 2]):
        yield _fact("" if index else "stack", frame.text, log_line=frame.line, step=here)
    if frames and not has_names:
        yield _fact("", ("The frames have no names. Put llvm-symbolizer on PATH to get them.", "dim"))


def _fact(
    label: str,
    *parts: Part | str,
    log_line: int | None = None,
    step: int | None = None,
    role: str = "dim",
    target: Target | None = None,
) -> Line:
    target = target or (Target(step, log_line=log_line) if step else None)
    fact = line(
        (f"{label:<15}", role), (f"{f'line {log_line}' if log_line else '':<11} ", "dim"), *parts, target=target
    )
    return fact._replace(parts=tuple((text[:_LONGEST_TEXT], role) for text, role in fact.parts))


def _origin_lines(label: str, origin: Origin, here: int) -> Iterator[Line]:
    found = origin.found_at
    target = Target(found[0].number, found[2], found[1]) if found else None
    yield _fact(label, (origin.text or origin.op, "code"), target=target)
    if origin.step:
        moment = origin.moment
        pattern = f" by {moment.pattern}" if moment and moment.pattern else ""
        target = Target(origin.step.number, moment.line if moment else None)
        where = f" (step {origin.step.number}){pattern}"
        yield _fact("introduced by", (origin.step.label, "accent"), where, log_line=origin.step.line, target=target)
        for source in moment.related[:1] if moment and len(moment.related) == 1 else ():
            yield _fact("in place of", (source, "code"), ("  (inferred)" if moment and moment.inferred else "", "dim"))
    for index, (node, event) in enumerate(origin.inserted_by[:_MOST_FRAMES]):
        yield _fact("or by" if index else "inserted by", describe(node), log_line=event.line, step=here)
    if origin.remark and not origin.inserted_by:
        yield _fact("" if origin.step else "origin", origin.remark)


def _chain_lines(chain: Sequence[Node], here: int) -> Iterator[Line]:
    for depth, node in enumerate(chain):
        end = " matched, and was rolled back" if node.kind == "pattern" else ""
        declined = [each for each in node.children if each.kind == "pattern" and each.outcome != "applied"]
        if node is chain[-1]:
            end = ": every pattern declined" if declined else ": no pattern"
        text = f"{'  ' * depth}{describe(node)}{end}"
        yield _fact("" if depth else "fatal chain", text, log_line=node.line, step=here)
        for each in declined if node.kind == "operation" else ():
            if each not in chain:
                reason = (f": {each.reason or 'no reason given'}", "dim")
                yield _fact("", f"{'  ' * (depth + 1)}{describe(each)} declined", reason, log_line=each.line, step=here)


def _failure_as_json(explanation: Explanation) -> dict[str, object]:
    failure, origin = explanation.failure, explanation.origin
    return {
        "pass": failure.culprit,
        "step": failure.step.number if failure.step else None,
        "message": failure.message,
        **_origin_as_json(origin),
        "kind": "crash" if failure.crash else "error",
        "line": failure.line,
        "basis": failure.basis,
        "notes": [note.message for error in failure.errors for note in error.notes],
        "further_errors": [error.head.message for error in failure.errors[not failure.crash :]],
        "live_user": _origin_as_json(explanation.user) if explanation.user else None,
        "chain": [describe(node) for node in explanation.chain],
        "frames": [frame.text for frame in failure.crash.frames[:_MOST_FRAMES]] if failure.crash else [],
        "last_rewrite": describe(explanation.last_rewrite) if explanation.last_rewrite else None,
        "replaced_twice": [event.line for event in explanation.replaced_twice],
        "printed_before": [{"line": number, "text": text} for number, text in explanation.stray],
    }


def _origin_as_json(origin: Origin | None) -> dict[str, object]:
    step = origin.step if origin else None
    return {
        "operation": origin.op if origin else None,
        "introduced_by": step.name if step else None,
        "introduced_at": step.number if step else None,
        "inserted_by": [{"pattern": describe(n), "line": e.line} for n, e in origin.inserted_by] if origin else [],
        "origin_note": (origin.remark or None) if origin else None,
    }
