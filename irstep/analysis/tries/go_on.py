"""Changes one step of a compile, and runs the rest of its pipeline as a branch."""

from irstep.analysis.tries.branch import Tried, run_logged_passes
from irstep.analysis.tries.spelled_out import NOT_SHOWN, SpelledOut, runnable
from irstep.analysis.tries.start import Start, program_at, start_after, start_of_compile
from irstep.errors import IrstepError
from irstep.ir.outline import OpSpan, indented
from irstep.ir.text import ir_text
from irstep.launch.log_flags import LOCATIONS
from irstep.pipeline.log import Log
from irstep.pipeline.paths import OpPath
from irstep.pipeline.side import Side
from irstep.pipeline.steps import Step
from irstep.rerun.reproducer import flags_to_parse
from irstep.rerun.risks import risks_in
from irstep.rerun.standalone import standalone
from irstep.rerun.tool import Tool
from irstep.syntax.pass_pipeline import Pass, pipeline_text

_EDIT_DUMP = b"// -----// IR Dump %s Edit //----- //\n%s\n\n"


def with_pass_changed(log: Log, step: Step, options: str | None, tool: Tool) -> Tried:
    """With other options, or for None without the pass: at this one place, on every op that it runs on there."""
    spelled = SpelledOut(log, step)
    index = spelled.index_of(step)
    if index < 0 or not spelled.passes[index].argument:
        raise IrstepError(f"step {step.number} is not a pass that can be run again")
    start, first = _last_whole_program(log, spelled, step)
    own = spelled.passes[index]
    changed = [] if options is None else [own._replace(options=options)]
    tool.consent.allow(risks_in(b"", pipeline_text(changed)))
    passes = runnable([*spelled.passes[first:index], *changed, *spelled.passes[index + 1 :]])
    if not passes:
        raise IrstepError(f"no pass is left without {own.argument}")
    title = f"without {own.argument}" if options is None else f"with {own.argument}{{{options}}}"
    return run_logged_passes(start, title, passes, tool)


def with_ir_edited(log: Log, step: Step, side: Side, edited: bytes, tool: Tool) -> Tried:
    """`edited` takes the place of that side's text. After an edit of its input, the step's own pass runs again."""
    spelled = SpelledOut(log, step)
    program = program_at(log, step, side)
    rest = spelled.index_of(step) + (side is Side.AFTER)
    if len(program.path) == 1:
        text = edited if b"\n{-#" in edited else edited + program.blobs(edited).text
    elif spelled.is_alone(step):
        text = _with_op_replaced(standalone(program, program.whole()).text, program.path, edited)
    else:
        text = _with_op_replaced(_all_ops_up_to(log, spelled, step, rest, tool), program.path, edited)
    earlier = [each.number for each in log.steps[: step.number - 1] if each.run == step.run and not each.parent]
    after = step.number if side is Side.AFTER else max(earlier, default=step.number - 1)
    start = Start(after, side is Side.BEFORE and not earlier, text)
    version = side.of(step)
    assert version
    dumps = _EDIT_DUMP % (b"Before", log.texts.shown(version).strip()) + _EDIT_DUMP % (b"After", edited.strip())
    title = f"edited {side.name.lower()} step {step.number}"
    return run_logged_passes(_with_doubts(start, spelled), title, runnable(spelled.passes[rest:]), tool, dumps)


def _last_whole_program(log: Log, spelled: SpelledOut, step: Step) -> tuple[Start, int]:
    """Also gives the index of the first pass that it has not had."""
    if earlier := spelled.last_whole_step_before(step):
        return _with_doubts(start_after(log, earlier.number, whole=True), spelled), spelled.index_of(earlier) + 1
    before = log.steps[step.number - 2] if step.number > 1 else None
    if before and before.run == step.run and before.is_file:
        return start_after(log, before.number), 0
    return _with_doubts(start_of_compile(log, step), spelled), 0


def _with_doubts(start: Start, spelled: SpelledOut) -> Start:
    return start if spelled.is_printed else start._replace(notes=(*start.notes, NOT_SHOWN))


def _all_ops_up_to(log: Log, spelled: SpelledOut, step: Step, end: int, tool: Tool) -> bytes:
    """The log never shows the program with every function at this pass, so the compiler makes it."""
    start, first = _last_whole_program(log, spelled, step)
    passes: list[Pass] = runnable(spelled.passes[first:end])
    return tool.output(start.text, pipeline_text(passes), [*flags_to_parse(start.text), LOCATIONS])


def _with_op_replaced(text: bytes, path: OpPath, op: bytes) -> bytes:
    span = span_at(text, path)
    if not span:
        raise IrstepError(f"{path[-1]} cannot be told from the ops around it; edit a step on the whole module")
    return text[: span.start] + indented(op.strip() + b"\n", span.indent) + text[span.end :]


def span_at(text: bytes, path: OpPath) -> OpSpan | None:
    """None unless exactly one op has that path."""
    names = [(level.op, level.symbol) for level in path[1:]]
    found = [spans[-1] for spans in ir_text(text).paths if [(each.op, each.symbol) for each in spans[1:]] == names]
    return found[0] if len(found) == 1 else None
