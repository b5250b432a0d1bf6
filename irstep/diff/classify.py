"""Turns pairs into kinds of line. Whatever the matcher decided, a line is `same` only if it really is."""

from array import array
from collections import Counter
from itertools import compress, repeat
from operator import is_not, ne

from irstep.diff.flow import follow_operands
from irstep.diff.pairs import Pairs, longest_rising
from irstep.diff.result import ADDED, CHANGED, MOVED, MOVED_AND_CHANGED, REMOVED, SAME, SPELLING, Diff
from irstep.diff.side import UNPAIRED, Side
from irstep.ir.compare import same_line
from irstep.ir.shapes import BLANK, OP


def classify(pairs: Pairs, locations: tuple[list[bytes], ...], mixed_forms: bool) -> Diff:
    old, new = pairs.old, pairs.new
    _pair_blanks(pairs)
    rewired = _rewired(pairs)
    ops = [line for line in rewired if new.program.shapes[line].role == OP]
    if follow_operands(pairs, list(map(new.partners.__getitem__, ops)), ops):
        # Ops of one look changed places, and so perhaps did the ops that use them.
        follow_operands(pairs, old.program.ops, new.program.ops)
        pairs.pair_all(_left_over(pairs))
        rewired = _rewired(pairs)
    before_partners, after_partners = (
        array("i", map(side.partners.get, range(side.program.size), repeat(UNPAIRED))) for side in (old, new)
    )
    targets = [line for line, partner in enumerate(after_partners) if partner >= 0]
    sources = [partner for partner in after_partners if partner >= 0]
    if mixed_forms:
        changed = {b for a, b in zip(sources, targets, strict=True) if _differs_across_forms(pairs, a, b)}
    else:
        changed = set(rewired) | _respelled(pairs, sources, targets)
        if locations:
            moved_places = map(ne, map(locations[0].__getitem__, sources), map(locations[1].__getitem__, targets))
            changed.update(compress(targets, moved_places))
    moved = _moved(pairs, sources, targets)
    before_kinds = bytearray([SAME if partner >= 0 else REMOVED for partner in before_partners])
    after_kinds = bytearray([SAME if partner >= 0 else ADDED for partner in after_partners])
    for lines, kind in ((changed, CHANGED), (moved, MOVED), (changed & moved, MOVED_AND_CHANGED)):
        for line in lines:
            after_kinds[line] = before_kinds[after_partners[line]] = kind
    counts: Counter[str] = Counter()
    for side, other, kinds, sign in ((old, new, before_kinds, -1), (new, old, after_kinds, 1)):
        _mark_spelling(side, other, kinds, mixed_forms)
        alone = Counter(
            side.names[op] for op in side.unpaired() if kinds[op] != SPELLING and side.program.shapes[op].is_op
        )
        counts.update({name.decode(errors="replace"): sign * n for name, n in alone.items()})
    marks = {} if mixed_forms else {line: _rewired_names(pairs, line) for line in rewired}
    counts = Counter({name: change for name, change in counts.items() if change})
    return Diff(
        bytes(before_kinds), bytes(after_kinds), before_partners, after_partners, marks, counts, not mixed_forms
    )


def _pair_blanks(pairs: Pairs) -> None:
    old, new = pairs.old, pairs.new
    for line, shape in enumerate(new.program.shapes):
        if shape.role == BLANK and line not in new.partners and line - 1 in new.partners:
            twin = new.partners[line - 1] + 1
            if twin < old.program.size and old.program.shapes[twin].role == BLANK and twin not in old.partners:
                pairs.link([twin], [line])


def _left_over(pairs: Pairs) -> list[tuple[int, int]]:
    spare = {pairs.old.looks[op]: op for op in pairs.old.unpaired()}
    return [(spare[pairs.new.looks[op]], op) for op in pairs.new.unpaired() if pairs.new.looks[op] in spare]


def _rewired(pairs: Pairs) -> list[int]:
    """The lines after with an operand that is not the one they had."""
    old, new = pairs.old, pairs.new
    before, partners, translate = old.program.operands, new.partners, new.partners.__getitem__
    suspects = [
        line
        for line, operands in enumerate(new.program.operands)
        if line in partners and before[partners[line]] != (operands and tuple(map(translate, operands)))
    ]
    for line in suspects:
        for one, other in zip(before[partners[line]], new.program.operands[line], strict=False):
            if _may_be_one_value(pairs, one, other):
                old.partners[one], partners[other] = other, one
    return [line for line in suspects if before[partners[line]] != tuple(map(translate, new.program.operands[line]))]


def _may_be_one_value(pairs: Pairs, one: int, other: int) -> bool:
    """Where an argument was added or dropped, only their uses tell which of the rest is which."""
    old, new = pairs.old, pairs.new
    if one in old.partners or other in new.partners:
        return False
    if one < 0 and other < 0:
        return one in pairs.renamable and other in pairs.renamable
    if one < old.program.size or other < new.program.size:
        return False
    a, b = old.program.op_of(old.program.owner(one)), new.program.op_of(new.program.owner(other))
    return new.partners[b] == a or old.program.shapes[a].symbol == new.program.shapes[b].symbol != b""


def _respelled(pairs: Pairs, sources: list[int], targets: list[int]) -> set[int]:
    before, after = pairs.old.program.shapes, pairs.new.program.shapes
    differing = map(is_not, map(before.__getitem__, sources), map(after.__getitem__, targets))
    lines = list(compress(zip(sources, targets, strict=True), differing))
    alike = {
        shapes for shapes in {(before[a], after[b]) for a, b in lines} if same_line(shapes[0].text, shapes[1].text)
    }
    return {b for a, b in lines if (before[a], after[b]) not in alike}


def _differs_across_forms(pairs: Pairs, a: int, b: int) -> bool:
    """Custom form may order operands as it likes, and leave out types that others imply."""
    old, new = pairs.old, pairs.new
    if new.program.shapes[b].role != OP:
        return False
    translated = Counter(new.partners[value] for value in new.program.operands[b])
    types = [
        side.program.shapes[op].types | side.program.shapes[side.program.last_line(op)].types
        for side, op in ((old, a), (new, b))
    ]
    return translated != Counter(old.program.operands[a]) or not (types[0] <= types[1] or types[1] <= types[0])


def _moved(pairs: Pairs, sources: list[int], targets: list[int]) -> set[int]:
    """Out of order, or in the region of another op. A region that was wrapped or unwrapped has not moved."""
    old, new = pairs.old, pairs.new
    old_parents, new_parents = old.program.parents, new.program.parents
    parents = map(new.partners.get, map(new_parents.__getitem__, targets), repeat(UNPAIRED))
    reparented = compress(zip(sources, targets, strict=True), map(ne, map(old_parents.__getitem__, sources), parents))
    old_hosts: dict[int, int] = {}
    new_hosts: dict[int, int] = {}
    moved = {b for a, b in reparented if _host(old, a, old_hosts) != new.partners[_host(new, b, new_hosts)]}
    if moved:
        targets = [line for line in targets if line not in moved]
        sources = list(map(new.partners.__getitem__, targets))
    rising = longest_rising(sources)
    if len(rising) < len(targets):
        moved.update(set(targets).difference(map(targets.__getitem__, rising)))
    return moved


def _host(side: Side, line: int, known: dict[int, int]) -> int:
    """The nearest paired op around the line."""
    passed, op = [], side.program.parents[line]
    while op >= 0 and op not in side.partners and op not in known:
        passed.append(op)
        op = side.program.parents[op]
    host = known.get(op, op)
    known.update(dict.fromkeys(passed, host))
    return host


def _mark_spelling(side: Side, other: Side, kinds: bytearray, mixed_forms: bool) -> None:
    program = side.program
    generic = mixed_forms and side.is_generic
    for line in [line for line, kind in enumerate(kinds) if kind in (ADDED, REMOVED)]:
        shape, parent = program.shapes[line], program.parents[line]
        if shape.role == BLANK:
            kinds[line] = SPELLING
        elif generic and parent >= 0 and (parent in side.partners or kinds[parent] == SPELLING):
            implied_region = side.partners[parent] not in other.program.parts
            implied_yield = line == side.terminator(parent) and not program.operands[line]
            if implied_region or implied_yield or program.op_of(line) != line:
                kinds[line] = SPELLING


def _rewired_names(pairs: Pairs, line: int) -> frozenset[int]:
    """Counted from the end of the line's operands, since results and region arguments stand among them."""
    before = pairs.old.program.operands[pairs.new.partners[line]]
    after = [pairs.new.partners[value] for value in pairs.new.program.operands[line]]
    if len(before) == len(after):
        return frozenset(index for index, pair in enumerate(zip(before, after, strict=True)) if pair[0] != pair[1])
    return frozenset(index for index, value in enumerate(after) if value not in before)
