"""The pipeline of a compile as one list of passes, and each step's place in it."""

from itertools import groupby

from irstep.errors import IrstepError
from irstep.pipeline.log import Log
from irstep.pipeline.paths import OpPath
from irstep.pipeline.steps import Step
from irstep.rerun.nesting import TOP
from irstep.syntax.language import MLIR
from irstep.syntax.pass_pipeline import Pass

NOT_SHOWN = "The log does not hold the pipeline, so the passes are those that have a dump, with the options shown."


class SpelledOut:
    """Of the compile that a step is in, as far as one program ran it."""

    def __init__(self, log: Log, step: Step) -> None:
        if step.parent:
            raise IrstepError(f"{step.parent.label} runs this pass itself; use step {step.parent.number}")
        if step.piece and not step.piece.dumps_every_pass:
            raise IrstepError("the log has only some passes; leave your own print-ir flags out of the command")
        self._log = log
        self.passes: list[Pass] = []
        """One with no argument stands for a step that cannot be run again, such as an edit."""
        self.is_printed = True
        """The compiler printed it, so it has even the passes that never ran."""
        self.steps = [each for each in log.steps if each.run == step.run and _is_a_pass(each)]
        self._index_of: dict[Step, int] = {}
        pieces = [list(steps) for _, steps in groupby(self.steps, lambda each: (each.piece, _is_named(each)))]
        for steps, following in zip(pieces, [*pieces[1:], None], strict=False):
            self._add_piece(steps, is_cut_short=bool(following and _starts_a_branch(following[0])))
        if step.header and not step.is_file and step not in self._index_of:
            raise IrstepError(f"step {step.number} is not an MLIR pass")

    def up_to(self, step: Step) -> list[Pass]:
        return self.passes[: self.index_of(step) + 1]

    def index_of(self, step: Step) -> int:
        """A file of IR stands before the first pass."""
        return self._index_of.get(step, -1)

    def last_whole_step_before(self, step: Step) -> Step | None:
        """The last one after which every op had had the same passes. None stands for the compile's input.

        Passes on functions run function by function, so in between, some functions are further than others.
        """
        earlier = [each for each in self.steps if each.number < step.number]
        if self.is_alone(step):
            return earlier[-1] if earlier else None
        return next((each for each in reversed(earlier) if self._is_on_top(each)), None)

    def is_alone(self, step: Step) -> bool:
        """Whether the passes between the two nearest ones on the top module all ran on this step's op."""
        if self._is_on_top(step):
            return True
        stretches = (list(steps) for _, steps in groupby(self.steps, self._is_on_top))
        stretch = next(steps for steps in stretches if step in steps)
        return len({self._log.path(each)[1:] for each in stretch}) == 1

    def _is_on_top(self, step: Step) -> bool:
        return len(self._log.path(step)) == 1

    def _add_piece(self, steps: list[Step], *, is_cut_short: bool) -> None:
        places = [step.listed for step in steps if step.listed]
        if len(places) < len(steps):
            self._add_as_seen(steps)
            return
        for step, place in zip(steps, places, strict=True):
            self._index_of[step] = len(self.passes) + place.position
        self.passes += places[0].passes[: places[-1].position + 1] if is_cut_short else places[0].passes

    def _add_as_seen(self, steps: list[Step]) -> None:
        """Each op goes through the list in order, so a pass that another op has had is not listed again."""
        reached: dict[OpPath, int] = {(): len(self.passes) - 1}
        for step in steps:
            assert step.header
            path = self._log.path(step)[1:]
            nesting = (*TOP, *(level.full_op for level in path))
            seen = Pass(nesting, step.header.argument or "", step.header.options or "")
            self.is_printed = self.is_printed and not seen.argument
            start = 1 + max(reached.get(path[:depth], -1) for depth in range(len(path) + 1))
            if not path or seen not in self.passes[start:]:
                start = len(self.passes)
                self.passes.append(seen)
            reached[path] = self._index_of[step] = self.passes.index(seen, start)


def runnable(passes: list[Pass]) -> list[Pass]:
    if not all(each.argument for each in passes):
        raise IrstepError("one of these steps is an edit, or its pass has no name on the command line")
    return passes


def _is_a_pass(step: Step) -> bool:
    header = step.header
    return bool(header and header.when != "Inside" and not step.is_file and not step.parent and step.language is MLIR)


def _is_named(step: Step) -> bool:
    return bool(step.header and step.header.argument)


def _starts_a_branch(step: Step) -> bool:
    return bool(step.piece and step.piece.fork is not None)
