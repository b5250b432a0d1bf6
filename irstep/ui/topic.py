"""What the drawer can show. Each kind of listing is a subclass, so the drawer itself knows none of them."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

from irstep.report.listing import Line, Target
from irstep.report.timeline import TimelineRow
from irstep.session.batches import Batch, Heading, NotRun
from irstep.session.session import Session

Hints = tuple[tuple[str, str], ...]
"""For the bottom bar: actions, each with a word or two on what it does here."""


class ReplaceLines(NamedTuple):
    """The lines that follow replace those that came before."""


class BetterLines(NamedTuple):
    """A surer form of the lines that came before. It replaces them. The heading and the cursor stay."""

    batches: list[Batch]


class CloseFolds(NamedTuple):
    """The deeper lines that have come so far are folded away."""


Content = Batch | Heading | ReplaceLines | BetterLines | CloseFolds | NotRun


@dataclass(frozen=True, kw_only=True)
class Topic(ABC):
    """A listing, with all that is needed to fetch it again."""

    step: TimelineRow | None = None
    """The step that it is about. A topic that has one follows the selection, and is read again as the step grows."""
    allowed: frozenset[str] = frozenset()
    """For a topic that runs the compiler: the risky options that the user has agreed to. The drawer sets it."""
    was_asked_for: bool = True
    """False for one that opened by itself."""

    hints: ClassVar[Hints] = (("enter", "go there"), ("search", "search"), ("zoom", "zoom"), ("escape", "close"))
    hints_everywhere: ClassVar[Hints] = ()
    """For keys that act on the topic from any pane."""
    aligns_last_part: ClassVar[bool] = False
    """The last part of each line that has a target stands at the right edge, and the rest gives way to it."""

    @property
    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def contents(self, session: Session) -> AsyncIterator[Content]: ...

    def first_contents(self) -> Iterable[Content]:
        """What needs no job, and so is in the very frame in which the drawer opens."""
        return ()

    @property
    def wraps(self) -> bool:
        return False

    def share_of(self, screen_height: int) -> float:
        """The most of the screen's height that the drawer takes. With 1, it hides the panes while it has the focus."""
        return 0.38

    def about(self, step: TimelineRow) -> Self:
        return replace(self, step=step)

    def target_of(self, line: Line) -> Target | None:
        """Where Enter leads."""
        return line.target
