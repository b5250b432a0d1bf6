"""Jobs about the IR on screen."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irstep.analysis.counting import compile_pattern
from irstep.analysis.sides import Sides, sides_of
from irstep.diff.result import Counts
from irstep.errors import IrstepError
from irstep.report.document import Document, Options
from irstep.report.listing import line
from irstep.report.step_view import complete, step_document
from irstep.session.workspace import Workspace

_QUICK_TO_DIFF = 40_000
_MOST_MATCHES = 500_000


class Subject(NamedTuple):
    """What the IR pane shows."""

    step: int
    base: int | None = None
    """The marked step to diff against."""
    against_other: bool = False


def step(workspace: Workspace, subject: Subject, options: Options) -> Iterator[Document]:
    log = workspace.log
    if subject.against_other:
        return staged(*_against_other(workspace, subject.step, options), options)
    base = log.step(subject.base) if subject.base else None
    return staged(*step_document(log, log.step(subject.step), options, base), options)


def staged(document: Document, sides: Sides, options: Options) -> Iterator[Document]:
    """A large document goes out at once with its after side, and again when the diff is ready."""
    if (
        document.pending
        and len(sides.before or b"") + len(sides.after or b"") > _QUICK_TO_DIFF
        and sides.before != sides.after
    ):
        before, document.texts[0] = document.texts[0], None
        yield document
        document.texts[0] = before
    complete(document, sides)
    document.rows(options.view)
    yield document


def counts(workspace: Workspace, numbers: Sequence[int]) -> Iterator[tuple[int, Counts | None]]:
    log = workspace.log
    for number in numbers:
        diff = sides_of(log, log.step(number)).diff() if number <= len(log.steps) else None
        yield number, diff.counts if diff else None


def makers(workspace: Workspace, number: int, near_line: int) -> Iterator[dict[int, int]]:
    from irstep.analysis.history import creators

    return filter(None, creators(workspace.log, workspace.log.step(number), near_line))


def whole_text(workspace: Workspace, number: int, before: bool) -> Iterator[bytes]:
    sides = sides_of(workspace.log, workspace.log.step(number))
    if (text := sides.before if before else sides.after) is None:
        raise IrstepError("the log does not show that IR")
    yield text


def matches(_: Workspace, texts: Sequence[bytes], pattern: str) -> Iterator[list[dict[int, set[str]]]]:
    """For each text, what the pattern matches on each line. As in vim's smartcase, a capital makes case matter."""
    has_capital = re.search(r"(?<!\\)[A-Z]", pattern)
    pattern = pattern.replace(r"\<", r"\b").replace(r"\>", r"\b")
    try:
        compiled = compile_pattern(pattern if has_capital else f"(?i){pattern}")
    except IrstepError:  # IR is full of brackets, and people search for them as they stand.
        compiled = compile_pattern(re.escape(pattern))
    found: list[dict[int, set[str]]] = []
    for text in texts:
        lines: dict[int, set[str]] = {}
        number = counted_to = 0
        for match in compiled.finditer(text):
            number, counted_to = number + text.count(b"\n", counted_to, match.start()), match.start()
            if match[0]:
                lines.setdefault(number, set()).add(match[0][:200].decode(errors="replace"))
            if len(lines) >= _MOST_MATCHES:
                break
        found.append(lines)
    yield found


def _against_other(workspace: Workspace, number: int, options: Options) -> tuple[Document, Sides]:
    from irstep.analysis.compare import Comparison

    if not workspace.other:
        raise IrstepError("there is no other run to compare with")
    comparison = Comparison(workspace.log, workspace.other)
    pairing = next((each for each in comparison.pairings if each.first and each.first.number == number), None)
    sides = comparison.sides(pairing) if pairing else None
    if not (pairing and sides and pairing.first and pairing.second):
        note = line(("The other log has no result for this step.", "dim"))
        sides = Sides(None, sides_of(workspace.log, workspace.log.step(number)).after)
        return Document(sides, ("", f"step {number}"), [note], options), sides
    files = [
        f"{letter}: {os.path.basename(log.name)}" for letter, log in (("A", workspace.log), ("B", workspace.other))
    ]
    names = ["A: this run", "B: previous run"] if workspace.request.compile else files
    titles = f"{names[0]} after {number}", f"{names[1]} after {pairing.second.number}"
    if workspace.request.compile:  # The newer run belongs on the right.
        sides, titles = sides._replace(before=sides.after, after=sides.before), (titles[1], titles[0])
    return Document(sides, titles, [], options), sides
