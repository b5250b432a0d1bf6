"""A tolerant reader of results, operands and regions. It knows no dialect, so it reads those not yet written.

Everything is indexed by line. A value's id is the line of the op whose first result it is. Further results and block
arguments get ids past the last line, and names that nothing in the text defines get ids below -1.
"""

import re
from collections import defaultdict

import stringzilla as sz

from irstep.ir.aliases import join_lines, without_locations
from irstep.ir.shapes import BLANK, CLOSER, LABEL, Shape, Shapes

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
        self.operands: list[tuple[int, ...]] = []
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
        self._scope = _Scope(shapes.free_names)
        self._regions: list[tuple[int, int, int]] = [(-1, -2, 0)]
        """For each open region: its op, the line that opened it, and how many names were in scope outside it."""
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
        scope, regions = self._scope, self._regions
        resolve, missed = scope.__getitem__, scope.missed
        add_operands, add_parent, add_op = self.operands.append, self.parents.append, self.ops.append
        parent, position = -1, 0
        for line, shape in enumerate(self.shapes):
            start = position
            position += shape.values
            add_parent(parent)
            if not shape.plain:
                add_operands(self._read_structure(line, shape, names[start:position]))
                parent = regions[-1][0]
            elif shape.results:
                add_operands(tuple(map(resolve, names[start + 1 : position])))
                scope[names[start]] = line
                add_op(line)
            else:
                add_operands(tuple(map(resolve, names[start:position])))
                add_op(line)
            if missed:
                scope.note_missed(line)
        self._leave(0, 0)

    def _read_structure(self, line: int, shape: Shape, names: list[bytes]) -> tuple[int, ...]:
        role, scope, regions = shape.role, self._scope, self._regions
        op, opened_at, visible = regions[-1]
        if role == BLANK:
            return ()
        if role == LABEL and opened_at == line - 1:
            self.parts[op].append(line)
            self.arguments[op] += self._define(names[1:], line)
            return ()
        if shape.labels:  # Each region numbers its blocks anew.
            names = [b"^%d %s" % (opened_at, n) if index in shape.labels else n for index, n in enumerate(names)]
        if role == CLOSER and op >= 0:
            self.parts[op].append(line)
            self._leave(opened_at, visible)
            regions.pop()
        else:
            self.ops.append(op := line)
            if shape.opens:
                self.parts[op], self.arguments[op] = [], []
        if results := shape.results:
            scope[names[0]] = line
            if results > 1:
                self.more_results[line] = self._define(names[1:results], line)
            del names[:results]
        if shape.opens:
            regions.append((op, line, len(scope)))
        if shape.literal or shape.defined or (shape.opens and not all(map(scope.__contains__, names))):
            names = self._without_arguments(op, line, shape, names)
        return tuple(map(scope.__getitem__, names)) if names else ()

    def _without_arguments(self, op: int, line: int, shape: Shape, names: list[bytes]) -> list[bytes]:
        """On a line that opens a region, a name that is not yet in scope is being defined."""
        operands, received = [], []
        for index, name in enumerate(names, shape.results):
            if index in shape.literal:
                operands.append(b'"' + name)
            elif index in shape.defined or (shape.opens and name not in self._scope and index not in shape.labels):
                received.append(name)
            else:
                operands.append(name)
        if shape.opens:
            self.arguments[op] += self._define(received, line)
        return operands

    def _define(self, names: list[bytes], line: int) -> range:
        first = self.size + len(self.owners)
        for value, name in enumerate(names, first):
            self._scope[name] = value
        self.owners += [line] * len(names)
        return range(first, first + len(names))

    def _leave(self, opened_at: int, visible: int) -> None:
        """Forgets a region's names, after giving them to the lines in it that used them ahead of their definition."""
        scope = self._scope
        ahead = scope.used_ahead
        while len(scope) > visible:
            name, value = scope.popitem()
            if ahead and (users := ahead.get(name)):
                free = scope.free_names[name]
                while users and users[-1] >= opened_at:
                    user = users.pop()
                    self.operands[user] = tuple(value if each == free else each for each in self.operands[user])
                if not users:
                    del ahead[name]


class _Scope(dict[bytes, int]):
    def __init__(self, free_names: dict[bytes, int]) -> None:
        self.free_names = free_names
        self.missed: list[bytes] = []
        self.used_ahead: defaultdict[bytes, list[int]] = defaultdict(list)

    def __missing__(self, name: bytes) -> int:
        self.missed.append(name)
        return self.free_names.setdefault(name, -2 - len(self.free_names))

    def note_missed(self, line: int) -> None:
        for name in self.missed:
            self.used_ahead[name].append(line)
        self.missed.clear()


def mask(text: bytes) -> tuple[bytes, list[bytes]]:
    """The text with `%` for each value and `^%` for each block label, and their names. No line moves."""
    if sz.contains(text, b" // "):
        text = _REMARK_ON_USE.sub(b"", text)
    if sz.contains(text, b"[\n"):
        text = _LIST_OVER_LINES.sub(lambda found: join_lines(found[0]) + b"\n" * found[0].count(b"\n"), text)
    parts = _VALUE.split(_LABEL.sub(b"^%", text))
    return b"%".join(parts[::2]), parts[1::2]


def same_but_for_names(old: bytes, new: bytes) -> bool:
    """For a side that the compiler did not print, or printed with other options."""
    shapes = Shapes()
    one, other = (
        Program(b"\n".join(line for line in without_locations(text).split(b"\n") if line.strip()), shapes)
        for text in (old, new)
    )
    return one.shapes == other.shapes and one.operands == other.operands
