"""A step: one execution of a pass on one op."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Literal, NamedTuple

from irstep.log.headers import Header
from irstep.log.spans import Dump, Gap, Mark, MarkKind, Span
from irstep.pipeline.paths import OpPath, PathEnd
from irstep.pipeline.pieces import LoggedPiece
from irstep.pipeline.versions import Version
from irstep.syntax.language import MLIR, Language
from irstep.syntax.pass_pipeline import Pass

Status = Literal["changed", "unchanged", "unknown", "failed", "unfinished"]


class Caveat(Enum):
    """What the log does not prove about a step, and the flag that would."""

    NO_INPUT = "The log does not show this op before the pass. Add --mlir-print-ir-before-all, or give irstep --input."
    NO_OUTPUT = "The log does not show this op after the pass. Add --mlir-print-ir-after-all."
    NO_LLVM_SIDE = "The log shows only one side of this pass. Add -print-before-all and -print-after-all."
    CUT_OFF = "The dump is cut off or still being written, so it is not compared."
    NO_HEADER = "No header names the pass that printed this. Add --mlir-print-ir-before-all."
    ONLY_PARTS = (
        "Only parts of this op were printed earlier, so only they are compared. Add --mlir-print-ir-before-all."
    )
    PARENT = (
        "This pass runs other passes. Its own work may show in their diffs. This diff leaves out theirs, and may hold "
        "that of a pass around it. Print both before and after all passes to see them nested."
    )
    LIKELY_PARENT = (
        "This pass seems to have run the clean-up before it, whose diff then shows its work. "
        "Print both before and after all passes to be sure."
    )
    LOWERED_BY_ANOTHER = (
        "This pass lowers nothing, yet most ops are now of other dialects. That is the work of a pass that ran this "
        "one, or that has no dump. Print both before and after all passes to see which."
    )
    INLINER_CHILD = "The inliner edits between the passes that it runs, so this diff may hold its work."
    SHARED = "Another pass ran on this op between these two dumps of it, so this diff may hold its work."
    PARENTS_MARK = "A pass that runs this one counts its rounds in an attribute. That part of this diff is its work."
    UNPRINTED_PASSES = (
        "llc prints no dump for some passes and analyses, so this diff may hold their work. "
        "Add -print-before-all and -print-after-all."
    )
    DELETED_FUNCTIONS = (
        "LLVM deletes inlined functions between passes, so their removal may not be this pass's work. "
        "Add -print-before-all and -print-after-all."
    )
    LIKENESS = "Several ops have this name; the most similar one is taken. Add --mlir-print-ir-module-scope."
    ORDER = (
        "Several ops have the name in the header; the order of the passes decided which is taken. "
        "Without --mlir-print-ir-module-scope, each dump shows just its op."
    )
    NEW_RUN = (
        "This step is taken to start another compile, because its IR does not look like the last step's result. "
        "To be sure, give each compile its own log."
    )
    SAME_RUN = (
        "This module or its functions have other names than in the last step. The pass is taken to have renamed them, "
        "but this may be another compile. Add --mlir-print-ir-before-all to be sure."
    )
    RESUMED_RUN = (
        "This step is taken to go on with an earlier compile, because its IR looks like that one's. "
        "Print both before and after all passes to be sure."
    )
    UNDEFINED_NUMBERS = (
        "Only numbers such as #2 or !7 differ. This dump does not define them, so what they stand for may have "
        "changed. Add -print-module-scope."
    )
    FIRST_MACHINE_IR = "This is the function's first dump as machine IR, and the log does not show its LLVM IR."
    NO_AFTER_DUMP = "The log has After dumps of other passes, but does not show this op after this one."
    BETWEEN_PASSES = (
        "No header names a pass that printed this. It comes after the end of the last pass that has a dump."
    )
    SKIPPED_REGIONS = (
        "The dumps show {...} for each region, so changes in them are hidden. Leave out --mlir-print-skip-regions."
    )
    UNNAMED_LOOP = (
        "This function's loops have no names, so the two sides may be different loops. "
        "Add -print-before-all and -print-after-all."
    )
    FILE_ORDER = (
        "The order of the files is a guess, since no number or time in their names gives it. "
        "To be sure, name the files one by one, in order."
    )
    UNREAD_HLO = "The folder's files of XLA's HLO are left out: irstep reads MLIR and LLVM IR."
    UNDEFINED_METADATA = (
        "This dump names metadata such as !7 and does not define it, so a change to that would not show. "
        "Add -print-module-scope."
    )
    GENERIC = "One side is in generic form, so attributes could not be compared."


MAY_HOLD_OTHERS_WORK = frozenset((Caveat.INLINER_CHILD, Caveat.SHARED, Caveat.PARENT, Caveat.LOWERED_BY_ANOTHER))
INFERRING = frozenset(
    (
        Caveat.LIKENESS,
        Caveat.ORDER,
        Caveat.NEW_RUN,
        Caveat.SAME_RUN,
        Caveat.RESUMED_RUN,
        Caveat.UNNAMED_LOOP,
        Caveat.FILE_ORDER,
    )
)
OF_A_FOLDER: dict[MarkKind, Caveat] = {"guess": Caveat.FILE_ORDER, "hlo": Caveat.UNREAD_HLO}


class PlaceInPipeline(NamedTuple):
    """A pipeline that the compiler printed, and one of its passes."""

    passes: Sequence[Pass]
    position: int


@dataclass(eq=False, slots=True, repr=False)
class Step:
    """One execution of a pass on one op. A step with no header holds text that no pass claims."""

    number: int
    run: int
    header: Header | None
    before_dump: Dump | None = None
    """The step's own Before dump."""
    after_dump: Dump | None = None
    before: Version | None = None
    after: Version | None = None
    translated_from: Version | None = None
    """In place of `before`, where that is in another language."""
    holder: OpPath = ()
    """Below MLIR: the path of its module, if IREE made that from an executable."""
    parent: "Step | None" = None
    listed: PlaceInPipeline | None = None
    piece: LoggedPiece | None = None
    """In a log of `irstep run`."""
    place: PathEnd | None = None
    """Where the op that its dumps show stands. `Log.path` reads it."""
    gaps: tuple[Gap, ...] = ()
    caveats: tuple[Caveat, ...] = ()
    known_status: Status | None = None

    @property
    def name(self) -> str | None:
        return self.header.name if self.header else None

    @property
    def label(self) -> str:
        return self.name or "(no header)"

    @property
    def is_file(self) -> bool:
        """Whether it stands for a file of IR, and not for a pass."""
        return bool(self.header and self.header.is_file)

    @property
    def dump(self) -> Dump | None:
        return self.after_dump or self.before_dump

    @property
    def line(self) -> int | None:
        """The line of the pass's header."""
        dump = self.dump
        return dump.span.line if dump and dump.header.when != "Inside" else None

    @property
    def op(self) -> tuple[str, str]:
        """The name and symbol of the op that the pass ran on."""
        dump = self.dump
        if not dump:
            return "", ""
        return dump.header.scope or (
            dump.body.op,
            dump.body.symbol or dump.header.executable or dump.header.unit.removeprefix("[module]"),
        )

    @property
    def target(self) -> str:
        op, symbol = self.op
        op = op.removeprefix("builtin.")
        return f"{op} @{symbol}".strip() if symbol and " " not in symbol else symbol or op

    @property
    def on_top(self) -> bool:
        """Whether its dumps show the whole program."""
        return self.place is not None and self.place.is_top

    @property
    def depth(self) -> int:
        return self.parent.depth + 1 if self.parent else 0

    @property
    def language(self) -> Language:
        if self.after:  # A pass that changed nothing may have a header with no IR under it.
            return self.after.dump.language
        return self.dump.language if self.dump else MLIR

    @property
    def traced(self) -> bool:
        return any(gap.traced for gap in self.gaps)

    def marks(self, *kinds: MarkKind) -> list[Mark]:
        return [mark for gap in self.gaps for mark in gap.marks if mark.kind in kinds]

    def spans(self) -> list[Span]:
        """The step's own part of the log. Every byte of a log is in the spans of exactly one step."""
        dumps = (dump.span for dump in (self.before_dump, self.after_dump) if dump)
        return sorted(span for span in (*dumps, *(gap.span for gap in self.gaps)) if span.end > span.start)

    def warn(self, caveat: Caveat) -> None:
        if caveat not in self.caveats:
            self.caveats += (caveat,)

    def drop(self, caveat: Caveat) -> None:
        if caveat in self.caveats:
            self.caveats = tuple(each for each in self.caveats if each is not caveat)
