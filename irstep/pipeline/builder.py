"""Turns dumps into steps as they arrive. Steps are only ever appended, so their numbers never change."""

from irstep.compilers.passes import is_canonicalizer, is_inliner, runs_other_passes
from irstep.log import llvm_body
from irstep.log.spans import MACHINE_FUNCTION, Dump, Gap
from irstep.pipeline.paths import UNKNOWN_TOP
from irstep.pipeline.runs import Run
from irstep.pipeline.steps import Caveat, Step
from irstep.pipeline.texts import Texts
from irstep.pipeline.tracked_op import TrackedOp
from irstep.pipeline.versions import Piece, Version


class Builder:
    def __init__(self, texts: Texts, given_input: Dump | None = None) -> None:
        self.steps: list[Step] = []
        self.revised: list[Step] = []
        """Steps that changed after they were added. Whoever shows steps empties it."""
        self.running: Step | None = None
        """The step whose Before dump is the last dump so far."""
        self._prints_unchanged = False
        self._passed_over: set[Step] = set()
        self._texts = texts
        self.unattached: tuple[Gap, ...] = ()
        self._inner: Version | None = None
        self._runs = 1
        self._run = Run(1, texts)
        if given_input:
            self._run.tree.add(given_input)

    @property
    def run(self) -> int:
        return self._run.number

    @property
    def closes_every_step(self) -> bool:
        """Whether a Before dump with no After dump means that the pass has not ended."""
        return self._prints_unchanged and not self._passed_over

    def add(self, gap: Gap, dump: Dump) -> None:
        header, previous = dump.header, self.running
        if not header.has_body:
            self._add_bodiless(gap, dump)
            return
        tracked, by_likeness = self._run.tree.find(dump) if dump.body.op else (None, False)
        outer = self._run.interrupted
        if outer and tracked and not tracked.parent and dump.body.op == "module" and outer.is_resumed_by(dump, tracked):
            outer.unparented += [(step, None) for step, _ in self._run.unparented]
            self._run = outer
            tracked, by_likeness = outer.tree.find(dump)
        opened = self._opened(dump, tracked) if header.when == "After" else None
        if opened:
            step, tracked = opened
        elif (another := self._run.is_another_module(tracked, dump)) or self._run.is_over(gap, dump, tracked):
            if header.when == "After" and not gap.has("crash") and gap.traced:
                self.unattached += (gap,)
            else:
                self._attach_loosely(gap)
            self._start_run(self._run if another else None)
            tracked, gap = None, Gap(gap.span._replace(start=gap.span.end))
        if header.when != "After" or (gap.marks and gap.has("crash")):
            self._attach_loosely(gap)
        else:
            self.unattached += (gap,)
        self._run.saw(dump)
        if header.when == "Start":
            self.unattached += (Gap(dump.span),)
            self._run.tree.add(dump)
            return
        if not opened:
            step = self._new_step(dump)
        step.gaps, self.unattached = step.gaps + self.unattached, ()
        if header.when == "Inside":
            self._add_inner(step, dump, tracked)
        elif header.when == "Before":
            tracked = self._open(step, dump, tracked, previous)
        else:
            tracked = self._close(step, dump, tracked)
        step.on_top = dump.body.op == "module" and not (tracked and tracked.parent)
        self._set_place(step, tracked)
        if by_likeness and not opened:
            step.warn(Caveat.LIKENESS)

    def _set_place(self, step: Step, tracked: TrackedOp | None) -> None:
        run = self._run
        if run.tree.has_placed_ops:
            self.revised += run.unplaced
            run.unplaced = [each for each in run.unplaced if each.place and each.place.path()[0] is UNKNOWN_TOP]
            run.tree.has_placed_ops = False
        if tracked:
            step.place = tracked.place
            if len(run.tree.tops) > 1 or next(iter(run.tree.tops)).key[0] != "module":
                run.unplaced.append(step)

    def _start_run(self, interrupted: Run | None) -> None:
        self._runs += 1
        self._run, self.running = Run(self._runs, self._texts), None
        if interrupted:
            self._run.interrupted, interrupted.interrupted = interrupted, None

    def _new_step(self, dump: Dump | None) -> Step:
        self.steps.append(Step(len(self.steps) + 1, self.run, dump.header if dump else None))
        return self.steps[-1]

    def _attach_loosely(self, gap: Gap) -> None:
        """For text that no After header claims."""
        if needs_own_step(gap, self.running, self.steps[-1] if self.steps else None):
            step = self._new_step(None)
            step.gaps, self.unattached = (*self.unattached, gap), ()
        elif self.steps:
            step = self.running or self.steps[-1]
            step.gaps += (gap,)
            if gap.marks or gap.traced:
                self._revise(step)
        else:
            self.unattached += (gap,)

    def _opened(self, dump: Dump, tracked: TrackedOp | None) -> tuple[Step, TrackedOp | None] | None:
        """The step that this After dump ends, if it had a Before dump."""
        header, running = dump.header, self.running
        found = self._run.open_steps.pop((header.name, header.scope or tracked), None)
        if not found and running and running.before_dump and running.name == header.name and self._run.unparented:
            # The pass may have renamed the op, lowered it to machine code, or emptied it.
            old = running.before_dump
            if (old.header.scope, old.header.unit) == (header.scope, header.unit) and (
                header.llvm or not dump.body.closed or not old.body.closed or not tracked or not dump.body.symbol
            ):
                found = self._run.open_steps.pop((header.name, header.scope or self._run.unparented[-1][1]), None)
        return found if found and not found[0].after_dump else None

    def _open(self, step: Step, dump: Dump, tracked: TrackedOp | None, previous: Step | None) -> TrackedOp | None:
        step.before_dump, self.running, self._inner = dump, step, None
        step.before = Version.of(dump) if dump.body.closed else None
        if previous and tracked and tracked.waiting_step is previous and not runs_other_passes(previous.label):
            self._passed_over.add(previous)
        tracked = self._record(dump, tracked, resolves=True)[0]
        if tracked and dump.body.closed:
            tracked.waiting_step = step
        self._run.open_steps[dump.header.name, dump.header.scope or tracked] = step, tracked
        self._run.unparented.append((step, tracked))
        after_inliner = previous and (is_inliner(previous.name) or Caveat.INLINER_CHILD in previous.caveats)
        if after_inliner and not dump.header.llvm and is_canonicalizer(step.name) and "module" not in step.op[0]:
            step.warn(Caveat.INLINER_CHILD)
        return tracked

    def _close(self, step: Step, dump: Dump, tracked: TrackedOp | None) -> TrackedOp | None:
        step.after_dump, step.header, self.running, self._inner = dump, dump.header, None, None
        if step.before_dump:
            self._prints_unchanged |= step.before_dump.body.digest == dump.body.digest
            self._passed_over.discard(step)
            step.caveats = tuple(caveat for caveat in step.caveats if caveat is not Caveat.INLINER_CHILD)
            tracked = self._record(dump, tracked, resolves=True)[0]
            self._adopt_children(step, tracked)
            self._revise(step)
        else:
            tracked = self._infer_before(step, dump, tracked)
        step.after = Version.of(dump) if dump.body.closed else None
        if dump.header.failed and tracked:
            self._run.failed.add(tracked)
        return tracked

    def _infer_before(self, step: Step, dump: Dump, tracked: TrackedOp | None) -> TrackedOp | None:
        if dump.body.op == llvm_body.PATCH:
            old_side = Dump(dump.header._replace(when="Before"), dump.span, dump.text_start, dump.body)
            step.before = Version.of(old_side)
            return tracked
        origin = tracked
        if not tracked and dump.body.op == MACHINE_FUNCTION:
            origin = self._run.tree.named((llvm_body.FUNCTION, dump.body.symbol))
        step.before = origin.version() if origin else None
        # LLVM's loop passes change their function, and its function passes their module, beyond what they print.
        beyond_dumps = self._run.loops or (dump.header.llvm and step.before and step.before.patches)
        if (tracked and tracked.waiting_step) or (beyond_dumps and dump.body.op != llvm_body.LOOP):
            step.warn(Caveat.SHARED)
        tracked, parts = self._record(dump, tracked, resolves=False)
        if parts:
            step.before = parts
            if dump.body.op != llvm_body.CALL_GRAPH_GROUP:
                step.warn(Caveat.ONLY_PARTS)
        if dump.header.failed and tracked:
            self._run.failed.add(tracked)
        if is_inliner(step.name) and not dump.header.llvm:
            for earlier in (self.steps[index] for index in range(step.number - 2, -1, -1)):
                if not is_canonicalizer(earlier.name) or "module" in earlier.op[0] or earlier.run != step.run:
                    break
                earlier.warn(Caveat.INLINER_CHILD)
                self._revise(earlier)
        if not dump.header.llvm and runs_other_passes(dump.header.name):
            step.warn(Caveat.PARENT)
        self._run.unparented.append((step, tracked))
        return tracked

    def _record(self, dump: Dump, tracked: TrackedOp | None, resolves: bool) -> tuple[TrackedOp | None, Version | None]:
        """Makes the dump the op's last known state. For a new op, also gives what was known of its parts."""
        tree, parts = self._run.tree, None
        if dump.body.op != llvm_body.LOOP:
            while self._run.loops:  # The function that they are part of is newer now.
                if (loop := self._run.loops.pop()) in tree.tops:
                    tree.remove(loop)
        if not dump.body.closed:
            for each in [tracked] if tracked else list(tree.tops):
                each.is_cut_off, each.waiting_step = True, None
                tree.touch(each)
            return tracked, None
        if dump.body.op == llvm_body.CALL_GRAPH_GROUP:
            return None, tree.update_functions(dump)
        if not tracked:
            tracked, parts = tree.add(dump)
            if dump.body.op == llvm_body.LOOP:
                self._run.loops.append(tracked)
        if resolves and self._run.open_steps:
            resolved: list[Step] = []
            version = tree.settle(tracked, Piece.whole(dump), resolved)
            tracked.first = tracked.first or version
            for step in resolved:
                self._revise(step)
        tracked.waiting_step = None
        tree.update(tracked, dump)
        return tracked, parts

    def _adopt_children(self, parent: Step, tracked: TrackedOp | None) -> None:
        """What ran between a pass's two dumps, on its op or inside it, is that pass's doing."""
        others = []
        while self._run.unparented and self._run.unparented[-1][0].number > parent.number:
            child, place = self._run.unparented.pop()
            if (
                not tracked
                or not place
                or (not tracked.parent and tracked.key[0] == "module")
                or tracked in place.ancestry()
            ):
                child.parent = parent
                if is_inliner(parent.name) and not (child.before_dump and child.after_dump):
                    child.warn(Caveat.INLINER_CHILD)
                self._revise(child)
            else:
                others.append((child, place))
        self._run.unparented += reversed(others)

    def _add_inner(self, step: Step, dump: Dump, tracked: TrackedOp | None) -> None:
        """A pass's dump of its own progress leaves the known state alone, so the pass keeps its whole diff."""
        step.after_dump, step.parent = dump, self.running
        step.before = self._inner or (tracked.version() if tracked else None)
        step.after = self._inner = Version.of(dump) if dump.body.closed else None

    def _add_bodiless(self, gap: Gap, dump: Dump) -> None:
        """LLVM's `-print-changed` names the passes whose dumps it leaves out."""
        running = self.running
        step = running if running and running.name == dump.header.name else self._new_step(dump)
        step.after_dump, step.header, self.running = dump, dump.header, None
        step.gaps, self.unattached = (*step.gaps, *self.unattached, gap), ()
        if dump.header.verdict.startswith("omitted"):
            unit = dump.header.unit
            key = ("module", "") if unit == "[module]" else (llvm_body.FUNCTION, unit.strip("()"))
            tracked = self._run.tree.named(key)
            step.before = step.after = step.before or (tracked.version() if tracked else None)
        self._revise(step)

    def _revise(self, step: Step) -> None:
        step.known_status = None
        self.revised.append(step)


def needs_own_step(gap: Gap, running: Step | None, last: Step | None) -> bool:
    """A trace, error or crash with no header on it is not the doing of the last pass that was printed."""
    if running:
        return False
    explains_failure = last and last.header and last.header.failed
    kinds = {mark.kind for mark in gap.marks if mark.offset >= gap.span.start}  # The others stand inside the last dump.
    return gap.traced or "crash" in kinds or ("error" in kinds and not explains_failure)
