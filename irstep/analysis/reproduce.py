"""The reproducer for a step, from whatever the log holds, and whether running it gives the logged result."""

from typing import NamedTuple

from irstep.errors import IrstepError
from irstep.pipeline.log import Log
from irstep.pipeline.program import Programs, Side
from irstep.pipeline.steps import Caveat, Step
from irstep.rerun.reproducer import Reproducer, reproducer_of
from irstep.rerun.step_rerun import Outcome, StepRerun, logged_op, same_op
from irstep.rerun.tool import Tool
from irstep.syntax.language import MLIR


class Check(NamedTuple):
    """How a run of a reproducer compares with the log."""

    matches: bool | None
    """None if there was nothing to compare."""
    note: str | None = None


def reproduce(log: Log, step: Step) -> Reproducer:
    header = step.header
    if not header or step.language is not MLIR or header.when == "Inside":
        raise IrstepError(f"step {step.number} is not an execution of an MLIR pass")
    program = Programs(log).at(step, Side.BEFORE)
    if not program:
        raise IrstepError(f"the log does not show the input of step {step.number}; add --mlir-print-ir-before-all")
    reproducer = reproducer_of(program, header.argument, header.options)
    warnings = [caveat.value for caveat in step.caveats if caveat is not Caveat.PARENT]
    if Caveat.PARENT in step.caveats:
        warnings.append("This pass runs other passes, and the log shows its input only after they ran.")
    return reproducer._replace(warnings=(*warnings, *reproducer.warnings))


def check(log: Log, step: Step, reproducer: Reproducer, tool: Tool) -> Check:
    if not reproducer.pipeline:
        return Check(None, "The reproducer was not run, since it names no pass.")
    outcome = StepRerun(step, reproducer, tool).outcome()
    if log.status(step) == "failed":
        return _check_failure(outcome)
    if not outcome.result.succeeded:
        return Check(False, f"The reproducer fails, though the logged pass did not: {outcome.result.error}")
    return _check_result(log, step, outcome)


def _check_failure(outcome: Outcome) -> Check:
    if outcome.result.succeeded:
        return Check(False, "The reproducer succeeds, though the logged pass failed.")
    return Check(True)


def _check_result(log: Log, step: Step, outcome: Outcome) -> Check:
    logged = logged_op(log, step, Side.AFTER)
    if logged is None:
        return Check(None, "The reproducer runs, but the log does not show a result to compare with.")
    if outcome.op is None:
        return Check(False, f"The reproducer did not run the pass on {step.target}.")
    if not same_op(logged, outcome.op):
        return Check(False, "The reproducer's result is not the logged one. Was the compiler built or run otherwise?")
    if step.after_dump and not step.after_dump.header.scope and log.texts.ir(step.after_dump) != outcome.dump:
        return Check(True, "The result is printed otherwise than in the log, with other names, aliases or locations.")
    return Check(True)
