"""Finds the one op that each added op came from: by its location if that tells, else by dataflow and order."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable
from functools import cached_property

from irstep.certainty import Certainty
from irstep.diff.changes.diff_side import DiffSide
from irstep.diff.changes.gaps import outermost_gaps
from irstep.diff.changes.hoisting import hoisted_buffers
from irstep.diff.changes.inputs import Origins
from irstep.diff.changes.leftovers import Blend, Leftovers
from irstep.diff.changes.likeness import agreement, blob_name, data_of, first_symbol
from irstep.diff.changes.order import SharedOut, share_out
from irstep.diff.changes.places import Locations, Places
from irstep.diff.pairs import Groups, equal_groups, grouped
from irstep.diff.prepare import Paired
from irstep.diff.result import CHANGED, SAME, Replacements, Stretch
from irstep.diff.sequences import align
from irstep.ir.shapes import Shape


class Sources:
    """For the added ops of a diff, the ops before that they came from."""

    def __init__(self, paired: Paired, locations: Locations | None = None) -> None:
        """`locations` stand in for those of the texts, as when a rerun has supplied better ones."""
        if locations is None and paired.locations:
            locations = Locations(paired.locations[0], paired.locations[1])
        diff = paired.diff
        self.before = DiffSide(paired.before, diff.before_kinds, diff.before_partners)
        self.after = DiffSide(paired.after, diff.after_kinds, diff.after_partners, self.before)
        self.of: dict[int, int] = {}
        """For an added or inlined op, the op before that it came from."""
        self._proven: set[int] = set()
        """Those whose location names their source."""
        self.origins = Origins(self.before, self.after)
        self.read_instead = self.origins.read_instead
        """For a removed op, the value that a surviving user reads in its place."""
        self.places = Places(self.before, self.after, locations)
        self._located: set[int] = set()
        """Those whose location at least narrows it to one op near them."""
        self._by_symbol()
        self._open_dissolved_regions()
        hoisted = hoisted_buffers(self.before, self.after, self._new_definitions())
        for buffer, ops in hoisted.items():
            self._credit(buffer, ops)
        found = self._by_order(except_for=hoisted)
        self._by_back_edges()
        self._by_weights()
        self._by_data()
        self._by_type(found)
        self._by_users()
        self._by_bodies()
        self._by_location()
        self._by_neighbours()
        self._by_new_globals()
        blends = Leftovers(self.origins, found, self.of).blends()
        known = self._proven | self._located
        self.blends = [blend for blend in blends if known.isdisjoint(blend.added)]
        """Where the ops are in one of these, `of` is no more than a guess."""
        self._by_outer_op()

    def blend_of_added(self, added: int) -> Blend | None:
        return self._blends_by_added.get(added) or self._blends_by_added.get(self.after.outermost(added))

    def blend_of_removed(self, removed: int) -> Blend | None:
        return next((blend for blend in self.blends if removed in blend.removed), None)

    def possible_heirs(self, removed: int) -> list[int]:
        """For a needed op that seems to have become nothing: the added ops that may do its work all the same.

        They are the one that its users read now, or else those of its function that have no source.
        """
        before, after = self.before, self.after
        if not before.working([removed]) or before.is_unused(removed) or self.places.left_no_trace(removed):
            return []
        if (instead := self.read_instead.get(removed)) is not None:
            is_new_work = after.is_unpaired(instead) and not self.origins.may_be_folded(removed)
            return [instead] if is_new_work else []
        orphans = (op for op in after.working(after.outermost_unpaired()) if op not in self.of)
        orphans = (op for op in orphans if after.scopes[op] == before.scopes[removed] and not after.is_function(op))
        if self.origins.may_be_folded(removed):
            return [op for op in orphans if agreement(before.program.shapes[removed], after.program.shapes[op])]
        return list(orphans)

    @cached_property
    def _blends_by_added(self) -> dict[int, Blend]:
        return {op: blend for blend in self.blends for op in blend.added}

    @cached_property
    def made_from(self) -> dict[int, list[int]]:
        """For each source, the ops that came from it, in order."""
        made = defaultdict(list)
        for op in sorted(self.of):
            made[self.of[op]].append(op)
        return dict(made)

    def certainty(self, added: int) -> Certainty:
        """Of the source of an added op."""
        return self.places.proof if added in self._proven else Certainty.INFERRED

    def host_of_body(self, removed: int) -> int | None:
        """The op after that a removed op's body has moved into, as in a fusion."""
        before, after = self.before, self.after
        has_body = removed in before.program.parts and removed not in before.open_ops
        inner = before.survivors_inside(removed) if has_body else []
        host = after.program.parents[before.partners[inner[-1]]] if inner else -1
        if host < 0 or after.is_function(host) or after.partners[host] == before.program.parents[removed]:
            return None
        return host

    def replacements(self) -> Replacements:
        before, after = self.before, self.after
        found = {}
        for source, made in self.made_from.items():
            ops = [op for op in made if after.gaps[op] == before.gaps[source]]
            if not ops:
                continue
            lines_before = range(source, before.program.last_line(source) + 1)
            lines_after = range(ops[0], max(ops[-1], after.program.last_line(after.outermost(ops[-1]))) + 1)
            found[source] = Stretch(lines_before, lines_after, aligned=False)
        return found

    def _by_symbol(self) -> None:
        """`func.func @f` became `llvm.func @f`. The ops inside then have sources of their own."""
        before, after = self.before, self.after
        for key_of in (_scope_and_symbol, _symbol):
            for sources, ops in equal_groups(_definitions(before, key_of), _definitions(after, key_of)):
                for source, op in zip(sources, ops, strict=True):
                    self.of[op] = source
                    before.open_definition(source, source)
                    after.open_definition(op, source)
        self._by_exported_symbol()

    def _by_exported_symbol(self) -> None:
        """`vm.export @f` came from the function that `vm.func @f` came from."""
        after = self.after
        rewritten = {(after.scopes[op], after.program.shapes[op].symbol): source for op, source in self.of.items()}
        for op in after.unpaired if rewritten else ():
            if (source := rewritten.get((after.scopes[op], after.program.shapes[op].symbol))) is not None:
                self.of.setdefault(op, source)

    def _open_dissolved_regions(self) -> None:
        """A loop that became branches, say: its ops stayed where they were, and no added op holds them."""
        before, after = self.before, self.after
        parents = before.program.parents
        holders = set(filter(before.is_unpaired, before.program.parts))
        for op in before.program.ops if holders else ():
            if parents[op] in holders and before.kinds[op] in (SAME, CHANGED):
                is_still_held = after.outer_op(before.partners[op]) is not None
                while not is_still_held and (outer := before.outer_op(op)) is not None:
                    before.open_ops.add(outer)
                    op = outer

    def _by_order(self, except_for: Container[int]) -> list[SharedOut]:
        before, after = self.before, self.after
        removed = [op for op in before.outermost_unpaired() if op not in except_for and not self.was_fused(op)]
        added = [op for op in after.outermost_unpaired() if op not in self.of] + self._inlined()
        found = share_out(list(outermost_gaps(removed, added, before, after, self.places)), self.origins)
        for gap, shares in found:
            for source, ops, *_ in shares:
                if source is not None:
                    self._credit(source, ops)
                    self.of.update(self.origins.copies(source, ops))
                elif gap.outer is not None:
                    self._credit(gap.outer, ops)
            for op, holder in self.places.only_holders_among(gap.removed, gap.added).items() if self.places else ():
                if self.places.only_holder(op) is None:
                    self.of[op] = holder
                    self._located.add(op)
        return found

    def was_fused(self, op: int) -> bool:
        """Whether a removed op's body has moved into an op that was there before."""
        host = self.host_of_body(op) if op in self.before.program.parts else None
        return host is not None and not self.after.is_unpaired(host) and self.after.names[host] == self.before.names[op]

    def _inlined(self) -> list[int]:
        """The ops that moved in from a function that is gone. They stand where its call stood, like added ops."""
        before, after = self.before, self.after
        moved = filter(after.is_moved, after.differing_survivors())
        return [
            op
            for op in moved
            if before.is_function(before.outermost(after.partners[op])) and after.outer_op(op) is None
            if not after.is_function(op) and after.program.operands[op]
        ]

    def _credit(self, source: int, ops: list[int]) -> None:
        """With the constants that stand among them and that only they read."""
        after = self.after
        self.of.update(dict.fromkeys(ops, source))
        last_line = after.program.last_line(ops[-1])
        for op in ops:
            line = op - 1
            while after.is_unpaired(line) and (after.is_constant(line) or line in after.bridges):
                if line not in after.bridges and after.last_uses.get(line, 0) <= last_line:
                    self.of[line] = source
                line -= 1

    def _by_back_edges(self) -> None:
        """The ends of nested loops become blocks that look alike. Each goes with the loop that it branches back to."""
        before, after = self.before, self.after
        for branch, source in list(self.of.items()) if before.open_ops else ():
            if source not in before.open_ops or len(after.program.shapes[branch].labels) != 1:
                continue
            target = next(filter(after.is_label, after.program.operands[branch]), branch)
            loop = self.of.get(target + 1, source) if target < branch else source
            op = branch
            while loop != source and loop in before.open_ops and self.of.get(op) == source:
                self.of[op] = loop
                op -= 1

    def _by_weights(self) -> None:
        """A constant with the blob of one removed constant came from it, whatever was folded in between."""

        def by_blob(side: DiffSide) -> Groups:
            constants = [op for op in side.unpaired if side.type_of(op) and side.is_constant(op)]
            return grouped(constants, map(blob_name, side.shapes_of(constants)))

        for removed, added in equal_groups(by_blob(self.before), by_blob(self.after)):
            if len(removed) == 1:
                self.of[added[0]] = removed[0]

    def _by_data(self) -> None:
        """Constants that were replaced one by one keep their order."""

        def constants(side: DiffSide) -> tuple[list[int], list[Hashable]]:
            ops = [op for op in side.unpaired if side.is_constant(op) and side.type_of(op)]
            ops = [op for op in ops if op not in (taken if side is self.before else self.of)]
            return ops, [(data_of(side.program.shapes[op]), side.type_of(op)) for op in ops]

        taken = set(self.of.values())
        removed, removed_keys = constants(self.before)
        added, added_keys = constants(self.after) if removed else ([], [])
        for index_before, index_after in align(removed_keys, added_keys):
            self.of[added[index_after]] = removed[index_before]

    def _by_type(self, found: list[SharedOut]) -> None:
        """An op that reads only constants may have become the constant of its type that its user's expansion reads."""
        before, after = self.before, self.after
        shares = [share for _, each in found for share in each if share.source is not None]
        expanded = {share.source for share in shares}
        for source, ops, *_ in shares:
            assert source is not None
            for operand in before.reads(source):
                if operand not in expanded and self._may_have_become_a_constant(operand):
                    values = {value for op in ops for value in after.reads(op) if after.is_constant(value)}
                    alike = [value for value in values if after.type_of(value) == before.type_of(operand)]
                    if len(alike) == 1 and after.is_unpaired(alike[0]):
                        self.of[alike[0]] = operand

    def _may_have_become_a_constant(self, op: int) -> bool:
        before = self.before
        if not before.is_unpaired(op) or not before.type_of(op) or before.is_constant(op):
            return False
        return all(map(before.is_constant, before.reads(op)))

    def _by_users(self) -> None:
        """What stands in another gap, as a folded constant does, is found from the users that read it now."""
        after = self.after
        for source, op in self.read_instead.items():
            if not after.is_unpaired(op) or not after.program.shapes[op].is_op or after.is_label(op):
                continue
            # A new region may load what the old one read directly. That load is the work of the region's op.
            if after.is_constant(op) or after.outer_op(op) not in self.of:
                self.of.setdefault(op, source)

    def _by_bodies(self) -> None:
        """An added op that holds the body of a removed one came from it, as an outlined function does."""
        before, after = self.before, self.after
        for op in after.outermost_unpaired():
            if op in after.program.parts and op not in self.of and (inner := after.survivors_inside(op)):
                partner = after.partners[inner[-1]]
                holder = before.outermost(partner)
                if holder != partner and not before.is_function(holder):
                    self.of[op] = holder

    def _by_location(self) -> None:
        for op in self.after.unpaired if self.places else ():
            holder = self.places.only_holder(op)
            if holder is not None and self.before.kinds[holder] != SAME and op not in self.after.bridges:
                # Some helpers give a cast the location of its operand, so that one is no proof against the order.
                may_be_borrowed = self.of.get(op, holder) != holder and holder in map(self.of.get, self.after.reads(op))
                if not may_be_borrowed:
                    self._proven.add(op)
                self.of[op] = holder

    def _by_neighbours(self) -> None:
        """An op that stands apart, as in a function's prologue, goes with its first user, or with what it reads."""
        after = self.after
        ops = after.searchable(after.outermost_unpaired())
        apart = [op for op in ops if op not in self.of and not after.is_constant(op)]
        users = after.users_of(apart)
        inputs = {op: [value for value in after.reads(op) if not after.is_constant(value)] for op in apart}
        upward = [(op, users[op]) for op in reversed(apart)]
        downward = [(op, list(filter(after.is_computed, inputs[op]))) for op in apart]
        for op, neighbours in (*upward, *downward, *upward):
            sources = (self.of.get(each, self.of.get(after.outermost(each))) for each in neighbours)
            if op not in self.of and (source := next((each for each in sources if each is not None), None)) is not None:
                self.of[op] = source

    def _by_new_globals(self) -> None:
        """Work that moved to a new function is known by the global that brings its result back.

        %0 = a.find @x   ->   initializer { %1 = a.make @x; store %1, @cache }  ...  %0 = load @cache
        """
        after = self.after
        shapes = after.program.shapes
        new_symbols = set(map(first_symbol, self._new_definitions()))
        loads: dict[bytes | None, set[int]] = defaultdict(set)
        for op in filter(after.is_leaf, self.of) if new_symbols else ():
            if (symbol := first_symbol(shapes[op])) and symbol in new_symbols:
                loads[symbol].add(self.of[op])
        serves: dict[int, set[int]] = defaultdict(set)
        for op in reversed(after.working(after.unpaired)) if loads else ():
            if op in self.of or after.outermost(op) in self.of or shapes[op].symbol:
                continue
            sources = serves[op] or loads[first_symbol(shapes[op])]
            if len(sources) == 1:
                (self.of[op],) = sources
            for value in after.reads(op):
                serves[value] |= sources

    def _new_definitions(self) -> list[Shape]:
        """The added ops that define a symbol, and have no source so far."""
        shapes = self.after.program.shapes
        return [shapes[op] for op in self.after.unpaired if shapes[op].symbol and op not in self.of]

    def _by_outer_op(self) -> None:
        after = self.after
        for op in after.unpaired:
            if op not in self.of and (outer := after.outer_op(op)) in self.of:
                self.of[op] = self.of[outer]


def _definitions(side: DiffSide, key_of: Callable[[DiffSide, int], Hashable]) -> Groups:
    ops = [op for op in side.unpaired if side.program.shapes[op].symbol and op not in side.open_ops]
    return grouped(ops, (key_of(side, op) for op in ops))


def _symbol(side: DiffSide, op: int) -> Hashable:
    """A function and the op that exports it may share a symbol."""
    return side.program.shapes[op].symbol, op in side.program.parts


def _scope_and_symbol(side: DiffSide, op: int) -> Hashable:
    return side.scopes[op], _symbol(side, op)
