"""The one job that answers every question of `irstep.questions`."""

from collections.abc import Iterator
from typing import Any

from irstep.questions.question import Question
from irstep.session.batches import Batch, batches
from irstep.session.workspace import Workspace


def ask(workspace: Workspace, question: Question[Any]) -> Iterator[Batch]:
    return batches(question.lines_as_found(workspace.log))
