"""What must hold for any bytes at all."""

from irstep.analysis.patterns import Summary
from irstep.analysis.sides import Sides
from irstep.analysis.timing import figures_of
from irstep.analysis.why import verdict_on
from irstep.diff import diff  # noqa: F401  Imported here so that the fuzzer instruments it.
from irstep.pipeline.log import Log
from irstep.report.document import Document, Options
from irstep.report.patterns import rewrite_lines, table_lines
from irstep.report.step_view import complete, step_document, unified_lines
from irstep.report.why import verdict_lines
from irstep.syntax.language import LLVM_IR, MLIR
from tests.helpers import FAILED_CONVERSION, looping_trace, outline, raw, read, source_of

BETWEEN_SIDES = b"\n====\n"


def scanner(data):
    whole, halves = read(data), Log(source_of(data))
    for part in (data[: len(data) // 2], data[len(data) // 2 :]):
        halves.feed(part)
        halves.settle()
    halves.finish()
    halves.refresh()
    assert outline(halves) == outline(whole)
    figures_of(whole)
    for step in whole.steps[:4]:
        complete(*step_document(whole, step, Options()))
    list(verdict_lines(verdict_on(whole)))


def trace(data):
    log, summary = read(data), Summary()
    for step in log.steps:
        list(rewrite_lines(log, step, True, summary))
    list(table_lines(summary, "applied"))
    assert summary.applied <= data.count(b"successfully")


def reader(data):
    before, _, after = data.partition(BETWEEN_SIDES)
    sides = Sides(
        before + b"\n", after + b"\n", language=LLVM_IR if data.startswith((b"define", b"# Machine")) else MLIR
    )
    document = Document(sides, ("", ""), [], Options())
    complete(document, sides)
    for view in ("split", "unified"):
        for column, text in zip(document.rows(view), sides[:2], strict=False):
            assert [line for line in column if line >= 0] == list(range(text.count(b"\n")))
    list(unified_lines(document, locations=False))


def changed_sides():
    for name in ("22-both", "22-generic", "22-located", "opt-both", "llc-after", "iree-both"):
        log = read(raw(name))
        for step in (step for step in log.steps if log.status(step) == "changed"):
            yield (log.texts.shown(step.before) + BETWEEN_SIDES[1:] + log.texts.shown(step.after))[:4096]


TARGETS = {"scanner": scanner, "trace": trace, "reader": reader}
LOG_NAMES = ("22-both", "22-scope", "22-located", "22-crash", "22-region-error", "opt-changed", "opt-diff", "22-timing")
SEEDS = {
    "scanner": lambda: [part for name in LOG_NAMES for part in (raw(name)[:2500], raw(name)[-2500:])],
    "trace": lambda: [FAILED_CONVERSION.encode(), looping_trace(4).encode(), raw("traces")[9000:13000]],
    "reader": changed_sides,
}
