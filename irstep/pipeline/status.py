"""A step's status, from comparing its two sides as text. It runs no diff, so it is cheap enough for every step."""

from irstep.ir.compare import same_blobs, same_ir, without_llvm_numbering
from irstep.pipeline.steps import Caveat, Status, Step
from irstep.pipeline.texts import Texts
from irstep.pipeline.versions import Version


def status_of(step: Step, texts: Texts) -> Status:
    header = step.header
    if (header and header.failed) or (step.gaps and not step.after_dump and _ended_badly(step)):
        return "failed"
    if step.dump and not step.dump.body.closed:
        return "unfinished"
    if header and header.verdict.startswith("omitted"):
        return "unchanged"
    if step.before and step.after and step.before.is_same_dump_as(step.after):
        return "unchanged"
    if not step.before or not step.after or differ_in_form(step.before, step.after):
        return "unknown"
    if not same_version(step.before, step.after, texts):
        return "changed"
    return "unknown" if Caveat.ONLY_PARTS in step.caveats else "unchanged"


def differ_in_form(old: Version, new: Version) -> bool:
    if not old.patches and not new.patches:
        return old.dump.body.generic != new.dump.body.generic
    return len({dump.body.generic for version in (old, new) for dump in version.dumps()}) > 1


def same_version(old: Version, new: Version, texts: Texts) -> bool:
    old_dump, new_dump = old.dump, new.dump
    whole = old.is_whole_dump and new.is_whole_dump
    old_text, new_text = texts.expanded(old), texts.expanded(new)
    if new_dump.header.llvm and not whole:
        old_text, new_text = without_llvm_numbering(old_text), without_llvm_numbering(new_text)
    if old_dump.held is not None or new_dump.header.when == "Inside":
        from irstep.ir.reader import same_but_for_names

        return same_but_for_names(old_text, new_text)
    if not same_ir(old_text, new_text, renumbered=not whole):
        return False
    if not old.is_root or not new.is_root:
        return True
    old_blobs, new_blobs = texts.resources(old_dump), texts.resources(new_dump)
    return old_blobs == new_blobs or same_blobs(old_blobs, new_blobs)


def _ended_badly(step: Step) -> bool:
    """A pass that prints an error and goes on to hand IR to the next one has not failed."""
    return bool(step.marks("crash") or (step.marks("error") and not step.after))
