"""A tolerant reader of results, operands and regions. It knows no dialect, so it reads those not yet written.

Everything is indexed by line. A value's id is the line of the op whose first result it is; further results and
block arguments get ids past the last line.
"""

import re
from collections import defaultdict

from irstep.ir.aliases import join_lines, without_locations
from irstep.ir.shapes import Role, Shape, Shapes

Operand = int | bytes
"""A value's id, or its name if nothing in the text defines it."""

_VALUE = re.compile(rb"%([\w$.-]*+)")
_LABEL = re.compile(rb"\^(?=[\w$.-])")
_REMARK_ON_USE = re.compile(rb" +// (?:\d+ preds|pred|no predecessors|users?: |id: |unused|%[\w$.-]+ is ).*")
_LIST_OVER_LINES = re.compile(rb"\[\n(?: .*\n)*? *\].*")


class Program:
    def __init__(self, text: bytes, shapes: Shapes) -> None:
        """`text` has its aliases written out and its locations removed."""
        masked, names = mask(text)
        self.shapes: list[Shape] = list(map(shapes.__getitem__, masked.split(b"\n")))
        self.size = len(self.shapes)
        self.operands: list[tuple[Operand, ...]] = []
        self.parents: list[int] = []
        """The op whose region holds the line, or -1."""
        self.parts: dict[int, list[int]] = {}
        """The closing lines and entry labels of each op that has regions."""
        self.arguments: dict[int, list[int]] = {}
        """The values that an op's regions receive."""
        self.more_results: dict[int, range] = {}
        self.owners: list[int] = []
        """For each id past the last line, the line that defines it."""
        self.ops: list[int] = []
        self._read(names)

    def owner(self, value: int) -> int:
        return value if value < self.size else self.owners[value - self.size]

    def last_line(self, op: int) -> int:
        parts = self.parts.get(op)
        return parts[-1] if parts else op

    def op_of(self, line: int) -> int:
        """The op that a closing line or an entry label belongs to."""
        parent = self.parents[line]
        return parent if line in self.parts.get(parent, ()) else line

    def _read(self, names: list[bytes]) -> None:
        scope = _Scope()
        resolve, missed = scope.__getitem__, scope.missed
        add_operands, add_parent, add_op = self.operands.append, self.parents.append, self.ops.append
        regions: list[tuple[int, int, int]] = []
        parent, position = -1, 0
        for line, shape in enumerate(self.shapes):
            start = position
            position += shape.values
            add_parent(parent)
            if not shape.plain:
                add_operands(self._read_structure(line, shape, names[start:position], scope, regions))
                parent = regions[-1][0] if regions else -1
            elif shape.results:
                add_operands(tuple(map(resolve, names[start + 1 : position])))
                scope[names[start]] = line
                add_op(line)
            else:
                add_operands(tuple(map(resolve, names[start:position])))
                add_op(line)
            if missed:
                scope.note_missed(line)
        self._leave(scope, 0, 0)

    def _read_structure(
        self, line: int, shape: Shape, names: list[bytes], scope: "_Scope", regions: list[tuple[int, int, int]]
    ) -> tuple[Operand, ...]:
        role, op = shape.role, line
        if role is Role.BLANK:
            return ()
        if shape.has_labels:  # Each region numbers its blocks anew.
            is_label = [part.startswith(b"^") for part in shape.text.split(b"%")[1:]]
            names = [b"^%d %s" % (len(regions), n) if label else n for n, label in zip(names, is_label, strict=True)]
        if role is Role.CLOSER and regions:
            op, opened_at, visible = regions.pop()
            self.parts[op].append(line)
            self._leave(scope, opened_at, visible)
        elif role is Role.LABEL and regions and regions[-1][1] == line - 1:
            op = regions[-1][0]
            self.parts[op].append(line)
            scope[names[0]] = line
            self.arguments[op] += self._define(names[1:], line, scope)
            return ()
        else:
            self.ops.append(line)
        results = shape.results
        if results:
            scope[names[0]] = line
            if results > 1:
                self.more_results[line] = self._define(names[1:results], line, scope)
        if shape.opens:
            regions.append((op, line, len(scope)))
            if op == line:
                self.parts[op], self.arguments[op] = [], []
        operands: list[Operand] = []
        received = []
        for index in range(results, len(names)):
            name = names[index]
            if index in shape.literal:
                operands.append(b'"' + name)
            elif index in shape.defined or (shape.opens and name not in scope):
                received.append(name)  # On a line that opens a region, a name not yet in scope is being defined.
            else:
                operands.append(scope[name])
        if received and shape.opens:
            self.arguments[op] += self._define(received, line, scope)
        return tuple(operands)

    def _define(self, names: list[bytes], line: int, scope: "_Scope") -> range:
        first = self.size + len(self.owners)
        values = range(first, first + len(names))
        scope.update(zip(names, values, strict=True))
        self.owners += [line] * len(names)
        return values

    def _leave(self, scope: "_Scope", opened_at: int, visible: int) -> None:
        """Forgets a region's names, after giving them to the lines in it that used them ahead of their definition."""
        ahead = scope.used_ahead
        for _ in range(len(scope) - visible):
            name, value = scope.popitem()
            if ahead and (users := ahead.get(name)):
                while users and users[-1] >= opened_at:
                    user = users.pop()
                    self.operands[user] = tuple(value if each == name else each for each in self.operands[user])
                if not users:
                    del ahead[name]


class _Scope(dict[bytes, Operand]):
    def __init__(self) -> None:
        self.missed: list[bytes] = []
        self.used_ahead: defaultdict[bytes, list[int]] = defaultdict(list)

    def __missing__(self, name: bytes) -> bytes:
        self.missed.append(name)
        return name

    def note_missed(self, line: int) -> None:
        for name in self.missed:
            self.used_ahead[name].append(line)
        self.missed.clear()


def mask(text: bytes) -> tuple[bytes, list[bytes]]:
    """The text with `%` for each value and `%^` for each block label, and their names. No line moves."""
    if b" // " in text:
        text = _REMARK_ON_USE.sub(b"", text)
    if b"[\n" in text:
        text = _LIST_OVER_LINES.sub(lambda found: join_lines(found[0]) + b"\n" * found[0].count(b"\n"), text)
    parts = _VALUE.split(_LABEL.sub(b"^%", text))
    return b"%".join(parts[::2]).replace(b"^%", b"%^"), parts[1::2]


def same_but_for_names(old: bytes, new: bytes) -> bool:
    """For a side that the compiler did not print, or printed with other options."""
    shapes = Shapes()
    one, other = (
        Program(b"\n".join(filter(bytes.strip, without_locations(text).split(b"\n"))), shapes) for text in (old, new)
    )
    return one.shapes == other.shapes and one.operands == other.operands
