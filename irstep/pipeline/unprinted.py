"""Work that no printed pass did. Where a step borrows a side from its neighbour's dump, its diff holds that too."""

from irstep.compilers.passes import MARK_OF_A_PARENT, is_inliner
from irstep.ir.outline import MODULE
from irstep.pipeline.steps import Caveat, Step
from irstep.pipeline.texts import Texts
from irstep.pipeline.versions import Version


def unprinted_work(step: Step, texts: Texts) -> Caveat | None:
    """For a step whose sides differ."""
    header, before, after = step.header, step.before, step.after
    if not (header and before and after) or (step.before_dump and step.after_dump):
        return None
    if before.dump.span == after.dump.span:  # `-print-changed=diff` prints both sides in one dump.
        return None
    if not header.llvm:
        return Caveat.PARENTS_MARK if _marks(before, texts) != _marks(after, texts) else None
    if header.argument:  # Only the pass manager of `llc` prints arguments.
        return Caveat.UNPRINTED_PASSES
    is_on_a_part = header.unit != "[module]" and after.span.op == MODULE
    if is_on_a_part and not is_inliner(header.name) and _functions(after, texts) < _functions(before, texts):
        return Caveat.DELETED_FUNCTIONS
    return None


def _marks(version: Version, texts: Texts) -> list[bytes]:
    return MARK_OF_A_PARENT.findall(texts.first_line(version))


def _functions(module: Version, texts: Texts) -> int:
    return texts.op(module).count(b"\ndefine ")
