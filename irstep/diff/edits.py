"""Finds the paired lines whose text differs in more than spelling. The matcher's guesses play no part here."""

from collections import Counter
from collections.abc import Sequence

from irstep.diff.pairs import Pairs
from irstep.diff.side import MatchSide
from irstep.ir.compare import same_line
from irstep.ir.shapes import OP


def edited_lines(pairs: Pairs, locations: Sequence[list[bytes]]) -> set[int]:
    """The lines after that say something else than their partners, or have another location."""
    before = pairs.before.program.shapes
    after = pairs.after.program.shapes
    size = len(after)
    partners = pairs.after.partners
    respelled = [line for line, partner in partners.items() if line < size and after[line] is not before[partner]]
    shapes = {(before[partners[line]], after[line]) for line in respelled}
    alike = {pair for pair in shapes if same_line(pair[0].text, pair[1].text)}
    edited = {line for line in respelled if (before[partners[line]], after[line]) not in alike}
    if locations:
        before_locations, after_locations = locations
        for line, partner in partners.items():
            if line < size and not same_line(before_locations[partner], after_locations[line]):
                edited.add(line)
    return edited


def edited_across_forms(pairs: Pairs) -> set[int]:
    """The same for generic form against custom form, where only operands and types can be compared."""
    after = pairs.after
    ops = [op for op in after.program.ops if op in after.partners and after.program.shapes[op].role == OP]
    return {op for op in ops if _differs_across_forms(pairs, after.partners[op], op)}


def _differs_across_forms(pairs: Pairs, before_op: int, after_op: int) -> bool:
    """Custom form may order operands as it likes, and leave out types that others imply."""
    before_operands = Counter(pairs.before.program.operands[before_op])
    after_operands = Counter(pairs.after.partners[value] for value in pairs.after.program.operands[after_op])
    before_types = _types(pairs.before, before_op)
    after_types = _types(pairs.after, after_op)
    types_agree = before_types <= after_types or after_types <= before_types
    return before_operands != after_operands or not types_agree


def _types(side: MatchSide, op: int) -> frozenset[bytes]:
    shapes = side.program.shapes
    return shapes[op].types | shapes[side.program.last_line(op)].types
