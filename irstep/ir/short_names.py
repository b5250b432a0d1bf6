"""Puts aliases back. A dump made inside a pass spells out each `#blocked`, so that one type can fill the screen."""

import re

from irstep.ir.units import alias_table
from irstep.syntax.strings import Code


class ShortNames:
    """The aliases that the dumps on both sides of a step define."""

    def __init__(self, before: bytes | None, after: bytes | None) -> None:
        self._names: dict[bytes, bytes] = {}
        """For each value, its alias. The printer numbers them anew in each dump, and the names after win."""
        defined_after = alias_table(after or b"")
        for name, value in defined_after.items():
            self._add(name, value)
        for name, value in alias_table(before or b"").items():
            self._add(name + b"_before" if name in defined_after else name, value)
        longest_first = sorted(self._names, key=len, reverse=True)
        self._values = Code(b"|".join(map(re.escape, longest_first))) if longest_first else None

    def in_line(self, line: str) -> str:
        return self._shortened(line.encode()).decode()

    def in_op(self, text: bytes) -> bytes:
        """What the aliases stand for goes above the op, so that the diff and `gd` know it."""
        if not self._values or alias_table(text):
            return text
        used = set(self._values.findall(text))
        definitions = [b"%s = %s\n" % (name, value) for value, name in self._names.items() if value in used]
        return b"".join([*definitions, self._shortened(text)])

    def _shortened(self, text: bytes) -> bytes:
        return self._values.sub(lambda found: self._names[found[0]], text) if self._values else text

    def _add(self, name: bytes, value: bytes) -> None:
        """Only a value that ends in its own bracket cannot be mistaken for a part of something else."""
        if value.endswith(b">") and b"\n" not in value and not name.startswith(b"#loc"):
            self._names.setdefault(value, name)
