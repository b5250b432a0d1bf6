"""The last known state of every op that passes run on. An op is opened up only when a dump may lie inside it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from irstep.ir.outline import DEEPEST_OUTLINE, OpSpan, holds_symbols, inner_ops, llvm_functions
from irstep.log.spans import Dump
from irstep.pipeline.paths import Level, Place
from irstep.pipeline.same_name import most_alike
from irstep.pipeline.steps import Step
from irstep.pipeline.texts import Texts
from irstep.pipeline.tracked_op import Key, TrackedOp, patched
from irstep.pipeline.versions import Piece, Version

_MOST_WITNESSES = 6


class OpTree:
    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self.tops: dict[TrackedOp, None] = {}
        self._by_key: defaultdict[Key, dict[TrackedOp, None]] = defaultdict(dict)
        self._unopened: dict[TrackedOp, None] = {}
        self._latest: dict[Key, TrackedOp] = {}
        self.has_placed_ops = False
        """Whether a dump has shown where loose ops stand. Whoever acts on that resets it."""

    def find(self, dump: Dump) -> tuple[TrackedOp | None, bool]:
        """The op that this is a dump of, and whether only likeness singled it out."""
        body = dump.body
        key = (body.op, body.symbol)
        candidates = self._by_key[key]
        if body.op_start or dump.header.scope or (dump.header.llvm and body.op == "module"):
            return next((top for top in self.tops if top.key[0] == body.op), None), False  # Only the top has aliases.
        latest = self._latest.get(key)
        if (
            latest in candidates
            and latest
            and latest.piece.dump.body.digest == body.digest
            and not latest.newer_children
        ):
            return latest, False
        while self._unopened:
            self._open(next(iter(self._unopened)))
        if len(candidates) == 1 and (body.symbol or not body.first_symbol_inside or len(self.tops) == 1):
            return next(iter(candidates)), False
        if not candidates:
            return (
                next((top for top in self.tops if top.key[0] == "module"), None) if body.op == "module" else None
            ), False
        return (
            self._by_contents(dump, key)
            if holds_symbols(body.op)
            else most_alike(self._texts, self._latest.get(key), dump, list(candidates))
        )

    def named(self, key: Key) -> TrackedOp | None:
        while self._unopened:
            self._open(next(iter(self._unopened)))
        return next(iter(self._by_key[key]), None)

    def add(self, dump: Dump) -> tuple[TrackedOp, Version | None]:
        """Adds an op that was not known, and gives it with the last known state of the ops in it, if there are any."""
        tracked = TrackedOp((dump.body.op, dump.body.symbol), Piece.whole(dump))
        loose = {top.key: top for top in self.tops} if holds_symbols(dump.body.op) else {}
        self.tops[tracked] = None
        earlier = self._adopt(tracked, loose) if loose else None
        if (
            earlier
            and tracked.key[0] == "module"
            and not dump.header.llvm
            and not any(holds_symbols(op) for op, _ in loose)
        ):
            earlier = self._with_deleted(earlier, list(loose.values()), tracked.place)
        self._register(tracked)
        self._latest[tracked.key] = tracked
        return tracked, earlier

    def update(self, tracked: TrackedOp, dump: Dump) -> None:
        if tracked.newer_children or tracked.piece.dump.body.digest != dump.body.digest or not tracked.piece.is_root:
            self._close(tracked)
            del self._by_key[tracked.key][tracked]
            if not tracked.parent and tracked.key != (dump.body.op, dump.body.symbol):
                tracked.place = Place(Level(dump.body.op, dump.body.symbol))
            tracked.key, tracked.symbols = (dump.body.op, dump.body.symbol), None
            self._register(tracked)
        tracked.piece, tracked.is_cut_off, self._latest[tracked.key] = Piece.whole(dump), False, tracked
        self.touch(tracked)
        if tracked.key[0] == "module" and not tracked.parent and len(self.tops) > 1:
            loose = [top for top in self.tops if top is not tracked and (dump.body.op_start or top.key[0] != "module")]
            for top in loose:
                self.remove(top)
            for top in loose:
                found = self.find(top.piece.dump)[0]
                if found and found.parent:
                    self._place(top, found.place.level, found.parent.place)
                else:
                    self._place(top, top.place.level, tracked.place)

    def _place(self, tracked: TrackedOp, level: Level, parent: Place) -> None:
        tracked.place.level, tracked.place.parent = level, parent
        self.has_placed_ops = True

    def update_functions(self, dump: Dump) -> Version | None:
        """For an LLVM dump of several functions. Gives their last known state, if all of them have one."""
        patches, whole = [], Piece.whole(dump)
        pieces = list(self.inside(whole, (dump.body.op, "")))
        for key, piece in pieces:
            if tracked := self.named(key):
                if version := tracked.version():
                    patches.append((piece, version))
                tracked.piece = piece
                self.touch(tracked)
        return patched(whole, patches) if len(patches) == len(pieces) else None

    def touch(self, tracked: TrackedOp) -> None:
        while tracked.parent and tracked not in tracked.parent.newer_children:
            tracked.parent.newer_children[tracked] = None
            tracked = tracked.parent

    def remove(self, top: TrackedOp) -> None:
        self._close(top)
        self._unopened.pop(top, None)
        del self._by_key[top.key][top], self.tops[top]

    def settle(self, tracked: TrackedOp, piece: Piece, resolved: list[Step]) -> Version:
        """Gives the steps waiting in `tracked` their results, from its next dump, and tells the first state since.

        An op that was printed in between counts as it was first printed, since later passes have changed it.
        """
        patches = []
        # Ops that the waiting pass made were printed before any dump showed where they stand.
        loose = (
            [top for top in self.tops if top is not tracked]
            if tracked.key[0] == "module" and not tracked.parent
            else []
        )
        if tracked.newer_children or loose:
            twins: defaultdict[Key, list[Piece]] = defaultdict(list)
            for key, inner in self.inside(piece, tracked.key):
                twins[key].append(inner)
            siblings = Counter(child.key for child in tracked.children or ())
            passed: Counter[Key] = Counter()
            for child in tracked.children or ():
                passed[child.key] += 1
                if child in tracked.newer_children and len(twins[child.key]) == siblings[child.key]:
                    twin = twins[child.key][passed[child.key] - 1]
                    later = self.settle(child, twin, resolved)
                    patches.append((twin, child.first or later))
            for top in (top for top in loose if len(twins[top.key]) == 1 and not siblings[top.key]):
                self.settle(top, twins[top.key][0], resolved)
                patches.append((twins[top.key][0], top.first or Version(top.piece)))
        version = patched(piece, patches)
        if tracked.waiting_step:
            tracked.waiting_step.after = version
            resolved.append(tracked.waiting_step)
            tracked.waiting_step = None
        return version

    def inside(self, piece: Piece, key: Key) -> Iterator[tuple[Key, Piece]]:
        if not holds_symbols(key[0]) or piece.indent > 2 * DEEPEST_OUTLINE:
            return
        text, llvm = self._texts.ir(piece.dump), piece.dump.header.llvm
        entries: Iterator[OpSpan] = (
            llvm_functions(text) if llvm else inner_ops(text, piece.start, piece.end, piece.indent)
        )
        for op, symbol, start, end in entries:
            yield (op, symbol), Piece(piece.dump, start, end, 0 if llvm else piece.indent + 2)

    def _register(self, tracked: TrackedOp) -> None:
        self._by_key[tracked.key][tracked] = None
        if holds_symbols(tracked.key[0]):
            self._unopened[tracked] = None

    def _open(self, tracked: TrackedOp) -> None:
        del self._unopened[tracked]
        tracked.children = [
            TrackedOp(key, piece, tracked, position) for key, piece, position in self._numbered(tracked)
        ]
        for child in tracked.children:
            self._register(child)

    def _numbered(self, tracked: TrackedOp) -> Iterator[tuple[Key, Piece, int]]:
        seen: dict[Key, int] = {}
        for key, piece in self.inside(tracked.piece, tracked.key):
            seen[key] = seen.get(key, -1) + 1
            yield key, piece, seen[key]

    def _close(self, tracked: TrackedOp) -> None:
        for child in tracked.children or ():
            self._close(child)
            self._unopened.pop(child, None)
            del self._by_key[child.key][child]
        tracked.children, tracked.newer_children = None, {}

    def _adopt(self, tracked: TrackedOp, loose: dict[Key, TrackedOp]) -> Version | None:
        """Moves the loose ops that turn out to lie in `tracked` under it, as newer than its own text."""
        tracked.children = []
        for key, piece, position in self._numbered(tracked):
            if (child := loose.get(key)) and self._may_stand_at(child, piece):
                del loose[key]
                del self.tops[child]
                child.parent, child.hole = tracked, piece
                self._place(child, Level(*key, position), tracked.place)
                tracked.newer_children[child] = None
            else:
                child = TrackedOp(key, piece, tracked, position)
                self._by_key[key][child] = None
                if self._adopt(child, loose):
                    tracked.newer_children[child] = None
            tracked.children.append(child)
        return tracked.version() if tracked.newer_children else None

    def _may_stand_at(self, loose: TrackedOp, piece: Piece) -> bool:
        """Every executable holds a module with no name, so for such an op the symbols inside must agree."""
        if loose.key != ("module", ""):
            return True
        symbols = {symbol for (_, symbol), _ in self.inside(loose.piece, loose.key)}
        return any(symbol in symbols for (_, symbol), _ in self.inside(piece, loose.key))

    def _with_deleted(self, module: Version, functions: list[TrackedOp], place: Place) -> Version:
        """A function that was printed earlier and is not in its module was there before the pass."""
        piece = module.piece
        last_line = self._texts.ir(piece.dump).rfind(b"\n", 0, piece.end - 1) + 1
        hole = Piece(piece.dump, last_line, last_line, indent=2)
        versions = list(filter(None, (function.version() for function in functions)))
        for function in functions:
            self.remove(function)
            self._place(function, function.place.level, place)
        return module._replace(patches=(*module.patches, *((hole, version) for version in versions)))

    def _by_contents(self, dump: Dump, key: Key) -> tuple[TrackedOp | None, bool]:
        """Every executable has a variant of one name and a module of none, but the symbols in them differ."""
        votes: defaultdict[TrackedOp, float] = defaultdict(float)
        for inner, _ in islice(self.inside(Piece.whole(dump), key), _MOST_WITNESSES):
            owners = [tracked.parent for tracked in self._by_key[inner] if tracked.parent and tracked.parent.key == key]
            if len(owners) == 1 and inner[1]:
                return owners[0], False
            for owner in owners:
                votes[owner] += 1 / len(owners)
        most = max(votes.values(), default=0)
        return most_alike(
            self._texts,
            self._latest.get(key),
            dump,
            [tracked for tracked in self._by_key[key] if votes[tracked] == most],
        )
