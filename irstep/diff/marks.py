"""Which tokens of a changed line differ. A renamed value or alias does not; a rewired or redefined one does."""

import re
from collections.abc import Hashable, Mapping

from irstep.diff.match import align

Marks = list[tuple[int, int]]
_TOKEN = re.compile(r"[%^][\w$.-]+|[#!][\w$.-]+|(?<![\w.])\d+(?=x)|(?<=[\d?])x|(?<=x)\d+(?=x)|[\w$.\u2026]+|\S")
_FEW = 4
_LONGEST_COMPARED = 1 << 15


def changed_tokens(
    old: str, new: str, rewired: frozenset[int], aliases: tuple[Mapping[str, int], Mapping[str, int]], exact: bool
) -> tuple[Marks, Marks]:
    """`aliases` gives each side's aliases a number for their definition."""
    tokens = [list(_TOKEN.finditer(line, 0, _LONGEST_COMPARED)) for line in (old, new)]
    keys: list[list[Hashable]] = [
        [t[0] if exact else "%" if t[0][0] in "%^" else table.get(t[0], t[0]) for t in side]
        for side, table in zip(tokens, aliases, strict=True)
    ]
    uses = [_uses(side) for side in tokens]
    for side, operands in enumerate(uses):
        if side == 1 or len(uses[0]) == len(uses[1]):
            for index in (operands[each] for each in rewired if each < len(operands)):
                keys[side][index] = side
    equal = [(i, i) for i, (one, other) in enumerate(zip(*keys, strict=False)) if one == other]
    if len(keys[0]) != len(keys[1]) or len(keys[0]) - len(equal) > _FEW:  # Tokens have shifted, not just changed.
        equal = list(align(*keys))
    kept = [{pair[side] for pair in equal} for side in (0, 1)]
    first, second = ([t.span() for i, t in enumerate(tokens[side]) if i not in kept[side]] for side in (0, 1))
    return first, second


def _uses(tokens: list[re.Match[str]]) -> list[int]:
    """The indices of the names that are operands, not results or arguments."""
    texts = [token[0] for token in tokens]
    start = texts.index("=") + 1 if "=" in texts and texts[0].startswith("%") else 0
    return [
        index
        for index, token in enumerate(tokens[start:], start)
        if token[0][0] in "%^" and not token.string.startswith((": ", " = "), token.end())
    ]
