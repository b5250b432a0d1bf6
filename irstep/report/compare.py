"""Two compiles compared."""

from collections.abc import Iterator

from irstep.analysis.compare import Comparison, Pairing
from irstep.report.listing import BLANK, Line, Target, line
from irstep.report.timeline import SIGNS, count_parts, summary_parts


def compare_lines(comparison: Comparison) -> Iterator[Line]:
    """Jump targets are steps of the first log."""
    names = [log.name for log in comparison.logs]
    yield line((f"A: {names[0]}   B: {names[1]}", "dim"))
    if inputs := comparison.inputs():
        pairing, is_input, diff = inputs
        what = "The inputs" if is_input and pairing is comparison.pairings[0] else "The first dumps that both logs have"
        verdict = " differ:" if any(diff.counts) else " are the same."
        yield line(
            (what + verdict, "heading"), *count_parts(diff.counts), "  ", *summary_parts(diff), target=_target(pairing)
        )
    else:
        yield line(("The logs have no step in common.", "warning"))
    if divergence := comparison.divergence:
        target = _target(divergence.at)
        yield line(
            ("First to diverge: ", "heading"),
            (_name(divergence.at), "accent"),
            f" ({_numbers(divergence.at)}). ",
            divergence.reason,
            target=target,
        )
        for label, text in zip("AB", divergence.examples, strict=True):
            if text:
                yield line((f"{label}  ", "dim"), (text, "code"), target=target, depth=1)
    else:
        yield line(("No pass was found to treat the same ops differently.", "heading"))
    yield BLANK
    for pairing in comparison.pairings:
        columns = []
        for log, step in zip(comparison.logs, pairing, strict=True):
            columns += [
                (f"{step.number if step else '':>5} ", "dim"),
                SIGNS[log.status(step)] if step else (" ", "dim"),
            ]
        differ = comparison.results_differ(pairing)
        only = "only in A" if not pairing.second else "only in B" if not pairing.first else ""
        verdict = only or {True: "differs", False: "same", None: "unknown"}[differ]
        role = "warning" if only else "changed" if differ else "dim"
        mark = ("  <- first to diverge" if divergence and divergence.at is pairing else "", "error")
        yield line(*columns, (f"  {verdict:<10}", role), _name(pairing), mark, target=_target(pairing))


def compare_as_json(comparison: Comparison) -> dict[str, object]:
    def as_json(pairing: Pairing) -> dict[str, object]:
        first, second = (step.number if step else None for step in pairing)
        return {"pass": _name(pairing), "first": first, "second": second}

    inputs, divergence = comparison.inputs(), comparison.divergence
    return {
        "inputs_differ": any(inputs[2].counts) if inputs else None,
        "inputs": {**as_json(inputs[0]), "before": inputs[1], **inputs[2].counts._asdict(), "ops": inputs[2].ops}
        if inputs
        else None,
        "divergence": {**as_json(divergence.at), "reason": divergence.reason} if divergence else None,
        "steps": [{**as_json(each), "differs": comparison.results_differ(each)} for each in comparison.pairings],
    }


def _name(pairing: Pairing) -> str:
    return next(step.label for step in pairing if step)


def _numbers(pairing: Pairing) -> str:
    return ", ".join(f"step {step.number} in {label}" for step, label in zip(pairing, "AB", strict=True) if step)


def _target(pairing: Pairing) -> Target | None:
    return Target(pairing.first.number) if pairing.first else None
