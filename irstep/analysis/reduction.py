"""Reduces the input of a step, guided by what the log says of its failure."""

from irstep.analysis import failures
from irstep.analysis.failures import Failure, find_failures
from irstep.analysis.reproduce import reproduce
from irstep.analysis.why.suspects import errors_of, suspect_lines
from irstep.errors import IrstepError
from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step
from irstep.reduce.reducer import Clues, Reduction, Settings, reduce
from irstep.reduce.symptoms import Kind, Symptom, error_symptom
from irstep.rerun.tool import Tool


def reduce_step(log: Log, step: Step | None, tool: Tool, settings: Settings) -> Reduction:
    """With no step, the one that failed first."""
    found = find_failures(log)
    step = step or _first_failing_step(found)
    failure = next((each for each in found if each.step is step), None)
    clues = Clues()
    if failure and not settings.test:
        clues = Clues(_symptom(failure), lambda text: suspect_lines(text, failure))
    return reduce(reproduce(log, step), tool, clues, settings)


def _first_failing_step(found: list[Failure]) -> Step:
    if not found:
        raise IrstepError("the log shows no failure; name a STEP, and say what is wrong with --test COMMAND")
    if step := next((failure.step for failure in found if failure.step), None):
        return step
    raise IrstepError("the log does not show the input of the pass that failed; add --mlir-print-ir-before-all")


def _symptom(failure: Failure) -> Symptom | None:
    if failure.crash:
        return Symptom(Kind.CRASH)
    if errors := errors_of(failure):
        return error_symptom(errors[0])
    if failure.kind is failures.Kind.UNFINISHED:
        return Symptom(Kind.HANG)
    return None
