"""A log as its steps. The commands read it to the end; the app reads on as it grows."""

import re
from collections.abc import Callable, Iterator, Sequence

from irstep.certainty import Certainty
from irstep.errors import IrstepError
from irstep.ir.outline import MODULE
from irstep.log.headers import Header
from irstep.log.scanner import Scanner
from irstep.log.spans import Dump, Gap
from irstep.log.wrappers import only_returns_end_lines
from irstep.pipeline.builder import Builder
from irstep.pipeline.module_scope import ScopedPaths
from irstep.pipeline.nesting import is_known_parent
from irstep.pipeline.paths import Level, OpPath, PathEnd, llvm_path
from irstep.pipeline.pieces import exits_in
from irstep.pipeline.preview import Preview
from irstep.pipeline.status import Statuses, differ_in_form
from irstep.pipeline.steps import INFERRING, MAY_HOLD_OTHERS_WORK, Caveat, Status, Step
from irstep.pipeline.texts import Texts
from irstep.pipeline.unprinted import unprinted_work
from irstep.pipeline.workers import in_shares
from irstep.source.source import Source
from irstep.source.written import NOT_HLO, starts_as_hlo
from irstep.syntax.language import LLVM_IR, MACHINE_IR

Progress = Callable[[float], None]

_WORTH_FORKING = 4 << 20
_WORTH_FORKING_FOR_STATUSES = 128 << 20
_METADATA = re.compile(rb" !\d")
_EXPECTED = (
    "Expected IR dumps under headers such as '// -----// IR Dump After CSE (cse) //----- //', or --debug traces.\n"
    "MLIR tools print them with --mlir-print-ir-after-all, LLVM tools with -print-after-all,\n"
    "and Triton with MLIR_ENABLE_DUMP=1. They go to standard error: capture it with 2> FILE or 2>&1."
)


class Log:
    """The steps of one log, and the way to their texts, statuses, paths and caveats."""

    def __init__(self, source: Source, given_input: Dump | None = None) -> None:
        self.source = source
        self.inputs = source.inputs
        """The files that the log came from, which nothing may write to."""
        self.name = source.name
        self.notice = ""
        """Tells the user if some of the log is lost."""
        self.store = source.store
        self.given_input = given_input
        self.texts = Texts(source.store)
        self.scanner = Scanner()
        self.steps: list[Step] = []
        """As of the last `refresh`."""
        self._builder = Builder(self.texts, given_input)
        self.on_progress: Progress = lambda _: None
        """Hears what share of a long piece of work is done."""
        self._statuses = Statuses(self.texts)
        self._is_paused = False
        """Whether all that the source holds for now has been fed."""
        self._previewed: list[int] = []
        self._scoped_paths = ScopedPaths(self.steps, self.texts)

    @classmethod
    def read(
        cls,
        source: Source,
        given_input: Dump | None = None,
        progress: Progress = lambda _: None,
        wants_statuses: bool = False,
    ) -> "Log":
        """Reads to the end. Only with `wants_statuses` does it fork, to work statuses out on every core."""
        notice = source.record()
        log = cls(source, given_input)
        log.notice = notice
        log.on_progress = progress
        size = source.store.size()
        for chunk in source.store.chunks():
            log.feed(chunk)
            progress(log.scanner.size / max(size, log.scanner.size))
        log.finish()
        log.refresh()
        if wants_statuses and size > _WORTH_FORKING_FOR_STATUSES:
            found = in_shares(lambda index: log.status(log.steps[index]), range(len(log.steps)), True)
            for step, status in zip(log.steps, found, strict=True):
                step.known_status = status
        return log

    @property
    def is_large(self) -> bool:
        """Whether diffs of all its steps take longer than starting processes for them."""
        return self.store.size() > _WORTH_FORKING

    def feed(self, chunk: bytes) -> None:
        if not self.scanner.size and only_returns_end_lines(self.store.read(0, 1 << 16)):
            self.store.lines_end_in_returns = True
        self._is_paused = False
        self._add(self.scanner.feed(self.store.with_newlines(chunk)))

    def settle(self) -> None:
        self._is_paused = True
        self._revise_newest()
        self._add(self.scanner.settle())

    def finish(self) -> None:
        self._is_paused = True
        self._revise_newest()
        self._add(self.scanner.finish())

    def refresh(self) -> Sequence[int]:
        """Brings `steps` up to date, as if the log ended here. Gives the indices of those that may have changed."""
        final = self._builder.steps
        del self.steps[len(final) :]
        changed = {step.number - 1 for step in self._builder.revised}
        changed.update(index for index in self._previewed if index < len(final))
        self._builder.revised.clear()
        known = len(self.steps)
        self.steps += final[known:]
        for index in changed:
            self.steps[index] = final[index]
        preview = Preview(self.steps, self._builder, self.texts, self.status)
        self._previewed = preview.show(self.scanner.gap, self.scanner.being_written, is_paused=self._is_paused)
        return sorted(changed.union(range(known, len(final)), self._previewed))

    @property
    def folder_caveats(self) -> list[Caveat]:
        """The caveats of its steps that come from reading a folder, each once."""
        return list(self._builder.folder_caveats)

    @property
    def count_so_far(self) -> int:
        """How many steps there are, with no `refresh`."""
        return len(self._builder.steps)

    @property
    def exit_status(self) -> int | None:
        """The exit status of the command, in a log of `irstep run` that is whole."""
        return next((each.status for each in exits_in(self.scanner.gap, self.texts) if each.is_of_the_command), None)

    def nothing_found(self) -> str:
        if starts_as_hlo(self.store.read(0, 100)):
            return f"{self.name} is HLO. {NOT_HLO}"
        return f"{self.name} {'has no IR dumps or traces' if self.scanner.size else 'is empty'}.\n{_EXPECTED}"

    def step(self, number: int) -> Step:
        if not 1 <= number <= len(self.steps):
            raise IrstepError(f"there is no step {number}: {self.name} has {len(self.steps)}")
        return self.steps[number - 1]

    def through(self, steps: Sequence[Step]) -> Iterator[Step]:
        for index, step in enumerate(steps):
            self.on_progress(index / len(steps))
            yield step

    def weights(self, step: Step) -> tuple[Dump, ...]:
        """The blobs of the compiler's input, where `irstep run` recorded them apart from the dumps."""
        for index, dumps in reversed(self._builder.weights.items()):
            if index < step.number:
                return tuple(dumps)
        return ()

    def input_of(self, run: int) -> Dump | None:
        return self._builder.inputs.get(run)

    def parents(self) -> set[int]:
        """The steps whose diffs are the sum of their children's, and a little more."""
        return {step.parent.number for step in self.steps if step.parent and step.line}

    def path(self, step: Step) -> OpPath:
        """From the top module down to the op that the pass ran on. Empty for a step without a dump."""
        dump = step.dump
        if not dump:
            return ()
        if dump.header.scope:
            return self._scoped_paths.path(step)
        if dump.header.llvm:
            return llvm_path(dump, step.holder)
        place = step.place or PathEnd(Level(dump.body.op, dump.body.symbol))  # Its dump is still being written.
        return place.path() if place.level.op else ()

    def status(self, step: Step) -> Status:
        if step.known_status is None:
            step.known_status = self._statuses.of(step)
        return step.known_status

    def caveats(self, step: Step) -> list[Caveat]:
        """What the log does not prove about the step."""
        if not step.header:
            return [Caveat.BETWEEN_PASSES if self._builder.has_before_dumps else Caveat.NO_HEADER]
        if step.is_file and self.source.ir_file:  # It is no pass, so it lacks nothing.
            return []
        caveats = self._caveats_of_its_place(step)
        if lack := self._why_not_compared(step, step.header):
            caveats.append(lack)
        if not step.after_dump and is_known_parent(step.header):
            caveats.append(Caveat.PARENT)
        may_be_news = MAY_HOLD_OTHERS_WORK.isdisjoint(caveats) and self.status(step) == "changed"
        if may_be_news and (unprinted := unprinted_work(step, self.texts)):
            caveats.append(unprinted)
        return caveats

    def certainty(self, step: Step) -> Certainty:
        """How sure it is which compile and which op the step belongs to. Its caveats say what was inferred."""
        is_inferred = step.header and not INFERRING.isdisjoint(self._caveats_of_its_place(step))
        return Certainty.INFERRED if is_inferred else Certainty.PROVEN_BY_LOG

    def _caveats_of_its_place(self, step: Step) -> list[Caveat]:
        """Those that need no look at the IR."""
        caveats = list(step.caveats)
        if step.header and step.header.scope and self._scoped_paths.is_inferred(step):
            caveats.append(Caveat.ORDER)
        return caveats

    def _why_not_compared(self, step: Step, header: Header) -> Caveat | None:
        if any(dump and not dump.body.closed for dump in (step.before_dump, step.after_dump)):
            return Caveat.CUT_OFF
        if self._statuses.lacks_last_aliases(step):
            return Caveat.CUT_OFF
        if self._statuses.has_skipped_regions(step):
            return Caveat.SKIPPED_REGIONS
        if step.before and step.after:
            if differ_in_form(step.before, step.after):
                return Caveat.GENERIC
            return self._doubt_about_numbers(step)
        if step.translated_from:
            return None
        if step.after and step.language is MACHINE_IR:
            return Caveat.FIRST_MACHINE_IR
        if step.before and self._builder.has_after_dumps:
            return Caveat.NO_AFTER_DUMP
        if header.llvm:
            return Caveat.NO_LLVM_SIDE
        return Caveat.NO_OUTPUT if step.before else Caveat.NO_INPUT

    def _doubt_about_numbers(self, step: Step) -> Caveat | None:
        """A dump of less than an LLVM module uses attribute groups and metadata, and leaves out their definitions."""
        before, after = step.before, step.after
        if not (before and after) or step.language is not LLVM_IR or after.span.op == MODULE:
            return None
        if not before.is_whole_dump or self.status(step) != "unchanged":
            return None
        numbers = [LLVM_IR.printer_number.findall(self.texts.op(side)) for side in (before, after)]
        if numbers[0] != numbers[1]:
            return Caveat.UNDEFINED_NUMBERS
        return Caveat.UNDEFINED_METADATA if _METADATA.search(self.texts.op(after)) else None

    def _add(self, found: list[tuple[Gap, Dump]]) -> None:
        for gap, dump in found:
            self._builder.add(gap, dump)

    def _revise_newest(self) -> None:
        """The newest dump may gain aliases or blobs, which count for the steps that have it as a side."""
        for step in self._builder.steps[-2:]:
            step.known_status = None
            self._builder.revised.append(step)
