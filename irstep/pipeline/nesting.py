"""Passes that run other passes: which steps are whose children, and whose work a child's diff may hold."""

from irstep.compilers.passes import is_canonicalizer, is_inliner
from irstep.pipeline.run import Run
from irstep.pipeline.steps import Caveat, Step
from irstep.pipeline.tracked_op import TrackedOp


def adopt_children(run: Run, parent: Step, parent_op: TrackedOp | None) -> None:
    """What ran between a pass's two dumps, on its op or inside it, is that pass's doing."""
    of_other_threads = []
    while run.unparented and run.unparented[-1].step.number > parent.number:
        child, child_op = candidate = run.unparented.pop()
        if parent_op and child_op and not parent_op.is_top and parent_op not in child_op.ancestry():
            of_other_threads.append(candidate)
            continue
        child.parent = parent
        if is_inliner(parent.name) and not (child.before_dump and child.after_dump):
            child.warn(Caveat.INLINER_CHILD)
        run.revise(child)
    run.unparented += reversed(of_other_threads)


def warn_if_after_inliner(step: Step, previous: Step) -> None:
    """With Before dumps, the inliner's children follow it."""
    follows_inliner = is_inliner(previous.name) or Caveat.INLINER_CHILD in previous.caveats
    if follows_inliner and _may_be_inliner_child(step):
        step.warn(Caveat.INLINER_CHILD)


def warn_those_before_inliner(run: Run, inliner: Step) -> None:
    """With only After dumps, its children come before it."""
    for earlier in reversed(run.steps):
        if earlier is inliner:
            continue
        if not _may_be_inliner_child(earlier):
            break
        earlier.warn(Caveat.INLINER_CHILD)
        run.revise(earlier)


def _may_be_inliner_child(step: Step) -> bool:
    return is_canonicalizer(step.name) and "module" not in step.op[0]
