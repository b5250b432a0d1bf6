"""Tells where one compile ends and the next begins. No marker says so: the pipeline just starts again."""

import re
from collections import Counter

from irstep.compilers.passes import only_cleans_up
from irstep.ir.units import likeness, masked_lines, symbols_in
from irstep.log.spans import Dump, Gap
from irstep.pipeline.op_tree import OpTree
from irstep.pipeline.steps import Step
from irstep.pipeline.texts import Texts
from irstep.pipeline.tracked_op import TrackedOp
from irstep.pipeline.versions import Version

_SAMPLE = 1 << 16
_ALIKE = 0.35
_SIGNATURE = re.compile(rb"^ *[\w.]*func [^@\n]*(@[\w$.-]+\(.*?)(?: attributes .*| \{)?$", re.M)
_NAMES_AND_ATTRIBUTES = re.compile(rb"%[\w$.-]+| \{[^}]*\}| loc\(.*?\)+")
_DIALECT = re.compile(rb'\n +(?:%[^=\n]*= )?"?(?!func\.|builtin\.)([a-z_]+)\.')


class Run:
    def __init__(self, number: int, texts: Texts) -> None:
        self.number = number
        self.tree = OpTree(texts)
        self.failed: set[TrackedOp] = set()
        self.open_steps: dict[tuple[str, object], tuple[Step, TrackedOp | None]] = {}
        """Steps with a Before dump and no After dump so far, by pass and op."""
        self.unparented: list[tuple[Step, TrackedOp | None]] = []
        self.unplaced: list[Step] = []
        """Steps on ops that no dump has shown inside the top module."""
        self.loops: list[TrackedOp] = []
        self.interrupted: Run | None = None
        self._texts = texts
        self._first: Dump | None = None
        self._first_of: dict[tuple[str, str], Dump] = {}

    def saw(self, dump: Dump) -> None:
        self._first = self._first or dump
        if dump.header.name == self._first.header.name:
            self._first_of.setdefault((dump.body.op, dump.body.symbol), dump)

    def is_over(self, gap: Gap, dump: Dump, tracked: TrackedOp | None) -> bool:
        """Whether `dump`, which would be a dump of `tracked`, belongs to another compile."""
        first, header = self._first, dump.header
        if not first or header.when == "Inside" or not dump.body.closed:
            return False
        # The oldest headers, which have no argument, name no scope for the top module even under module scope.
        if header.llvm != first.header.llvm or (bool(header.scope) != bool(first.header.scope) and header.argument):
            return True
        if header.when == "Start" or (gap.marks and any(gap.has(kind) for kind in ("command", "crash", "report"))):
            return True
        if tracked and tracked in self.failed and not header.failed and not header.scope:
            return True
        if header.llvm or (header.name, header.when, dump.body.op) != (
            first.header.name,
            first.header.when,
            first.body.op,
        ):
            return False
        if (
            not tracked
        ):  # A new function is the doing of a pass on the module, if one ran unseen; one that is back is not.
            is_back = dump.body.digest == first.body.digest
            modules = (top for top in self.tree.tops if top.key[0] == "module")
            return dump.body.op != "module" and any(is_back or not top.waiting_step for top in modules)
        return self._starts_again(tracked, dump)

    def is_resumed_by(self, dump: Dump, current: TrackedOp) -> bool:
        """A pass may compile a module of its own making, as IREE does to evaluate constants, and then go on."""
        top = next((top for top in self.tree.tops if top.key[0] == "module"), None)
        if not top or not self._first or dump.header.name == self._first.header.name:
            return False
        mine, other = top.piece.dump, current.piece.dump
        if abs(dump.body.op_end - mine.body.op_end) > abs(dump.body.op_end - other.body.op_end):
            return False
        symbols = self._symbols(dump)
        return likeness(symbols, self._symbols(mine)) > 0.5 > likeness(symbols, self._symbols(other))

    def is_another_module(self, tracked: TrackedOp | None, dump: Dump) -> bool:
        if not tracked or tracked.parent or tracked.key[0] != "module" or dump.header.name.endswith((".mlir", ".ll")):
            return False
        last = tracked.piece.dump
        if last.body.first_symbol_inside == dump.body.first_symbol_inside != b"":
            return False
        old, new = self._symbols(last), self._symbols(dump)
        if not (old and new and old.isdisjoint(new)):
            return False
        return likeness(*(masked_lines(self._texts.ir(each)) for each in (last, dump))) < _ALIKE

    def _symbols(self, dump: Dump) -> frozenset[bytes]:
        return symbols_in(self._texts.ir(dump))

    def _starts_again(self, tracked: TrackedOp, dump: Dump) -> bool:
        """The run's first pass has come round again. Did it get the last known IR, or a fresh input?"""
        first, version = self._first_of.get((dump.body.op, dump.body.symbol)), tracked.version()
        if not first or not version or tracked.piece.dump.body.digest == dump.body.digest:
            return False
        last, new = self._texts.expanded(version), self._texts.expanded(Version.of(dump))
        growth = new.count(b"\n") - last.count(b"\n")
        is_stale = any(
            each.waiting_step for each in tracked.ancestry()
        )  # A pass has run on it since it was last printed.
        may_fold_back = is_stale or (only_cleans_up(dump.header.name) and dump.header.when == "After")
        if first.body.digest == dump.body.digest and (growth > 0 or (growth < 0 and not may_fold_back)):
            return True
        last, new = last[:_SAMPLE], new[:_SAMPLE]
        old_signatures, new_signatures = _signatures(last), _signatures(new)
        if not is_stale and old_signatures and new_signatures and old_signatures.isdisjoint(new_signatures):
            return True
        at_first, at_last, now = (Counter(_DIALECT.findall(text)) for text in (self._texts.ir(first), last, new))
        if not at_last or not now:
            return False
        commonest_now, commonest_last = now.most_common(1)[0][0], at_last.most_common(1)[0][0]
        return commonest_now in at_first and commonest_now not in at_last and commonest_last not in now


def _signatures(text: bytes) -> set[bytes]:
    return {_NAMES_AND_ATTRIBUTES.sub(b"", signature) for signature in _SIGNATURE.findall(text)}
