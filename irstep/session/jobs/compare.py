"""Jobs that compare the log with the other run."""

import os
from collections.abc import Iterator

from irstep.analysis.compare.comparison import Comparison
from irstep.analysis.sides import Sides, sides_of
from irstep.errors import IrstepError
from irstep.pipeline.log import Log
from irstep.questions.compare import Compare
from irstep.report.document import Document, Options
from irstep.report.listing import line
from irstep.session.batches import Batch, Verdicts, batches
from irstep.session.workspace import NO_OTHER_RUN, Workspace


def compare(workspace: Workspace) -> Iterator[Batch | Verdicts]:
    question = Compare(_other_log(workspace))
    differences = question.answer(workspace.log)
    differing = frozenset(step.first for step in differences.steps if step.first and step.differs)
    first = next((step.first for step in differences.new if step.first), min(differing, default=None))
    yield Verdicts(differing, first)
    yield from batches(question.lines(differences))


def _other_log(workspace: Workspace) -> Log:
    if not workspace.other:
        raise IrstepError(NO_OTHER_RUN)
    return workspace.other


def against_other(workspace: Workspace, number: int, options: Options) -> tuple[Document, Sides]:
    other = _other_log(workspace)
    comparison = Comparison(workspace.log, other)
    pairing = next((each for each in comparison.pairings if each.first and each.first.number == number), None)
    sides = comparison.texts.outputs(pairing) if pairing else None
    if not (pairing and sides and pairing.first and pairing.second):
        note = line(("The other log has no result for this step.", "dim"))
        sides = Sides(None, sides_of(workspace.log, workspace.log.step(number)).after)
        return Document(sides, ("", f"step {number}"), [note], options), sides
    files = [f"{letter}: {os.path.basename(log.name)}" for letter, log in (("A", workspace.log), ("B", other))]
    names = ["A: this run", "B: previous run"] if workspace.request.compile else files
    titles = f"{names[0]} after {number}", f"{names[1]} after {pairing.second.number}"
    if workspace.request.compile:  # The newer run belongs on the right.
        sides, titles = sides._replace(before=sides.after, after=sides.before), (titles[1], titles[0])
    return Document(sides, titles, [], options), sides
