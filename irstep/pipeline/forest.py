"""The last known state of every op that passes run on. An op is opened up only when a dump may lie inside it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from irstep.ir.outline import DEEPEST_OUTLINE, OpSpan, holds_symbols, inner_ops, llvm_functions
from irstep.log.spans import Dump
from irstep.pipeline.namesakes import most_alike
from irstep.pipeline.paths import Level, Place
from irstep.pipeline.slots import Key, Slot, patched
from irstep.pipeline.steps import Step
from irstep.pipeline.texts import Texts
from irstep.pipeline.versions import Piece, Version

_MOST_WITNESSES = 6


class Forest:
    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self.tops: dict[Slot, None] = {}
        self._by_key: defaultdict[Key, dict[Slot, None]] = defaultdict(dict)
        self._unopened: dict[Slot, None] = {}
        self._latest: dict[Key, Slot] = {}
        self.has_placed_ops = False
        """Whether a dump has shown where loose ops stand. Whoever acts on that resets it."""

    def find(self, dump: Dump) -> tuple[Slot | None, bool]:
        """The op that this is a dump of, and whether only likeness singled it out."""
        body = dump.body
        key = (body.op, body.symbol)
        candidates = self._by_key[key]
        if body.op_start or dump.header.scope or (dump.header.llvm and body.op == "module"):
            return next((top for top in self.tops if top.key[0] == body.op), None), False  # Only the top has aliases.
        latest = self._latest.get(key)
        if latest in candidates and latest and latest.piece.dump.body.digest == body.digest and not latest.touched:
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

    def named(self, key: Key) -> Slot | None:
        while self._unopened:
            self._open(next(iter(self._unopened)))
        return next(iter(self._by_key[key]), None)

    def plant(self, dump: Dump) -> tuple[Slot, Version | None]:
        """Adds an op that was not known, and gives it with the last known state of the ops in it, if there are any."""
        slot = Slot((dump.body.op, dump.body.symbol), Piece.whole(dump))
        loose = {top.key: top for top in self.tops} if holds_symbols(dump.body.op) else {}
        self.tops[slot] = None
        earlier = self._adopt(slot, loose) if loose else None
        if (
            earlier
            and slot.key[0] == "module"
            and not dump.header.llvm
            and not any(holds_symbols(op) for op, _ in loose)
        ):
            earlier = self._with_deleted(earlier, list(loose.values()), slot.place)
        self._register(slot)
        self._latest[slot.key] = slot
        return slot, earlier

    def update(self, slot: Slot, dump: Dump) -> None:
        if slot.touched or slot.piece.dump.body.digest != dump.body.digest or not slot.piece.is_root:
            self._close(slot)
            del self._by_key[slot.key][slot]
            if not slot.parent and slot.key != (dump.body.op, dump.body.symbol):
                slot.place = Place(Level(dump.body.op, dump.body.symbol))
            slot.key, slot.symbols = (dump.body.op, dump.body.symbol), None
            self._register(slot)
        slot.piece, slot.lost, self._latest[slot.key] = Piece.whole(dump), False, slot
        self.touch(slot)
        if slot.key[0] == "module" and not slot.parent and len(self.tops) > 1:
            loose = [top for top in self.tops if top is not slot and (dump.body.op_start or top.key[0] != "module")]
            for top in loose:
                self.remove(top)
            for top in loose:
                found = self.find(top.piece.dump)[0]
                if found and found.parent:
                    self._place(top, found.place.level, found.parent.place)
                else:
                    self._place(top, top.place.level, slot.place)

    def _place(self, slot: Slot, level: Level, parent: Place) -> None:
        slot.place.level, slot.place.parent = level, parent
        self.has_placed_ops = True

    def update_functions(self, dump: Dump) -> Version | None:
        """For an LLVM dump of several functions. Gives their last known state, if all of them have one."""
        patches, whole = [], Piece.whole(dump)
        pieces = list(self.inside(whole, (dump.body.op, "")))
        for key, piece in pieces:
            if slot := self.named(key):
                if version := slot.version():
                    patches.append((piece, version))
                slot.piece = piece
                self.touch(slot)
        return patched(whole, patches) if len(patches) == len(pieces) else None

    def touch(self, slot: Slot) -> None:
        while slot.parent and slot not in slot.parent.touched:
            slot.parent.touched[slot] = None
            slot = slot.parent

    def remove(self, top: Slot) -> None:
        self._close(top)
        self._unopened.pop(top, None)
        del self._by_key[top.key][top], self.tops[top]

    def settle(self, slot: Slot, piece: Piece, resolved: list[Step]) -> Version:
        """Gives the steps waiting in `slot` their results, from its next dump, and tells the first state since.

        An op that was printed in between counts as it was first printed, since later passes have changed it.
        """
        patches = []
        # Ops that the waiting pass made were printed before any dump showed where they stand.
        loose = [top for top in self.tops if top is not slot] if slot.key[0] == "module" and not slot.parent else []
        if slot.touched or loose:
            twins: defaultdict[Key, list[Piece]] = defaultdict(list)
            for key, inner in self.inside(piece, slot.key):
                twins[key].append(inner)
            siblings = Counter(child.key for child in slot.children or ())
            passed: Counter[Key] = Counter()
            for child in slot.children or ():
                passed[child.key] += 1
                if child in slot.touched and len(twins[child.key]) == siblings[child.key]:
                    twin = twins[child.key][passed[child.key] - 1]
                    later = self.settle(child, twin, resolved)
                    patches.append((twin, child.first or later))
            for top in (top for top in loose if len(twins[top.key]) == 1 and not siblings[top.key]):
                self.settle(top, twins[top.key][0], resolved)
                patches.append((twins[top.key][0], top.first or Version(top.piece)))
        version = patched(piece, patches)
        if slot.waiting:
            slot.waiting.after = version
            resolved.append(slot.waiting)
            slot.waiting = None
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

    def _register(self, slot: Slot) -> None:
        self._by_key[slot.key][slot] = None
        if holds_symbols(slot.key[0]):
            self._unopened[slot] = None

    def _open(self, slot: Slot) -> None:
        del self._unopened[slot]
        slot.children = [Slot(key, piece, slot, position) for key, piece, position in self._numbered(slot)]
        for child in slot.children:
            self._register(child)

    def _numbered(self, slot: Slot) -> Iterator[tuple[Key, Piece, int]]:
        seen: dict[Key, int] = {}
        for key, piece in self.inside(slot.piece, slot.key):
            seen[key] = seen.get(key, -1) + 1
            yield key, piece, seen[key]

    def _close(self, slot: Slot) -> None:
        for child in slot.children or ():
            self._close(child)
            self._unopened.pop(child, None)
            del self._by_key[child.key][child]
        slot.children, slot.touched = None, {}

    def _adopt(self, slot: Slot, loose: dict[Key, Slot]) -> Version | None:
        """Moves the loose ops that turn out to lie in `slot` under it, as newer than its own text."""
        slot.children = []
        for key, piece, position in self._numbered(slot):
            if (child := loose.get(key)) and self._may_stand_at(child, piece):
                del loose[key]
                del self.tops[child]
                child.parent, child.hole = slot, piece
                self._place(child, Level(*key, position), slot.place)
                slot.touched[child] = None
            else:
                child = Slot(key, piece, slot, position)
                self._by_key[key][child] = None
                if self._adopt(child, loose):
                    slot.touched[child] = None
            slot.children.append(child)
        return slot.version() if slot.touched else None

    def _may_stand_at(self, loose: Slot, piece: Piece) -> bool:
        """Every executable holds a module with no name, so for such an op the symbols inside must agree."""
        if loose.key != ("module", ""):
            return True
        symbols = {symbol for (_, symbol), _ in self.inside(loose.piece, loose.key)}
        return any(symbol in symbols for (_, symbol), _ in self.inside(piece, loose.key))

    def _with_deleted(self, module: Version, functions: list[Slot], place: Place) -> Version:
        """A function that was printed earlier and is not in its module was there before the pass."""
        piece = module.piece
        last_line = self._texts.ir(piece.dump).rfind(b"\n", 0, piece.end - 1) + 1
        hole = Piece(piece.dump, last_line, last_line, indent=2)
        versions = list(filter(None, (function.version() for function in functions)))
        for function in functions:
            self.remove(function)
            self._place(function, function.place.level, place)
        return module._replace(patches=(*module.patches, *((hole, version) for version in versions)))

    def _by_contents(self, dump: Dump, key: Key) -> tuple[Slot | None, bool]:
        """Every executable has a variant of one name and a module of none, but the symbols in them differ."""
        votes: defaultdict[Slot, float] = defaultdict(float)
        for inner, _ in islice(self.inside(Piece.whole(dump), key), _MOST_WITNESSES):
            owners = [slot.parent for slot in self._by_key[inner] if slot.parent and slot.parent.key == key]
            if len(owners) == 1 and inner[1]:
                return owners[0], False
            for owner in owners:
                votes[owner] += 1 / len(owners)
        most = max(votes.values(), default=0)
        return most_alike(
            self._texts, self._latest.get(key), dump, [slot for slot in self._by_key[key] if votes[slot] == most]
        )
