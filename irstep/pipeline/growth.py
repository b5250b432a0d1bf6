"""How many lines a pass added to its op. It runs no diff, so it is cheap enough for every step."""

from irstep.pipeline.log import Log
from irstep.pipeline.steps import Step
from irstep.pipeline.texts import Texts
from irstep.pipeline.versions import Version


def growth_of(log: Log, step: Step) -> int:
    """The op's lines after the pass minus its lines before, without aliases and blobs. 0 if a side is missing."""
    if not step.before or not step.after or log.status(step) not in ("changed", "failed"):
        return 0
    return _lines_of(step.after, log.texts) - _lines_of(step.before, log.texts)


def _lines_of(version: Version, texts: Texts) -> int:
    text = texts.ir(version.dump)
    lines = text.count(b"\n", version.span.start, version.span.end)
    for hole, patch in version.patches:
        lines += _lines_of(patch, texts) - text.count(b"\n", hole.start, hole.end)
    return lines
