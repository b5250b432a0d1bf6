"""Cuts a function out of one side of a step, by where it stands in the program."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from irstep.ir.aliases import expand
from irstep.ir.lines import Lines
from irstep.ir.lowered import LoweredMap, has_positions
from irstep.ir.outline import MODULE, OpSpan, dedented, holds_symbols
from irstep.ir.text import IrText, ir_text
from irstep.log.llvm_body import CALL_GRAPH_GROUP, PATCH
from irstep.pipeline.log import Log
from irstep.pipeline.paths import UNKNOWN_TOP, Level, OpPath, by_path
from irstep.pipeline.steps import Step
from irstep.pipeline.versions import Version
from irstep.syntax.language import LLVM_IR, MLIR


@dataclass(frozen=True)
class Excerpt:
    """A function, or another op that passes run on, at the margin and with its aliases written out."""

    path: OpPath
    ir: IrText
    first_line: int | None
    """From 0, in the side that it was cut from. None once it stands for a text that the step does not show."""
    module: tuple[IrText, int] | None = None
    """For LLVM IR: the text that defines its `!dbg`, and its first line there."""
    cut_from: "tuple[Excerpt, list[int]] | None" = None
    """For a window on a long function: all of it, and the line there of each line here."""

    @cached_property
    def locations(self) -> list[bytes] | None:
        """Those of LLVM IR, line by line and as MLIR spells them."""
        if not self.module:
            return None
        whole, first = self.module
        frames = map(_positions_in(whole).frames_of, range(first, first + len(self.lines)))
        return [
            b' loc("%s")' % " at ".join(str(frame.position) for frame in each).encode() if each else b""
            for each in frames
        ]

    @property
    def text(self) -> bytes:
        return self.ir.text

    @property
    def lines(self) -> Lines:
        return self.ir.lines

    @property
    def is_function(self) -> bool:
        return not holds_symbols(self.path[-1].op)

    @property
    def whole(self) -> "Excerpt":
        return self.cut_from[0] if self.cut_from else self

    def line_in_whole(self, line: int) -> int:
        return self.cut_from[1][line] if self.cut_from else line

    def line_from_whole(self, line: int) -> int:
        return bisect_left(self.cut_from[1], line) if self.cut_from else line

    def op_text(self, line: int) -> str:
        return self.whole.ir.op_text(self.line_in_whole(line))

    def without_place(self) -> "Excerpt":
        return replace(self, first_line=None)


class ShownSide:
    """One side of a step, as `irstep show` prints it, with the path of each op in it that passes run on."""

    def __init__(self, log: Log, step: Step, version: Version) -> None:
        self.text = log.texts.shown(version, blobs=False)
        self.ir = ir_text(self.text, version.dump.language)
        self._spans = self._outline(log.path(step), step)
        self.is_whole_program = len(next(iter(self._spans))) == 1

    def whole(self) -> Excerpt:
        return self._cut(next(iter(self._spans)))

    def around(self, line: int) -> Excerpt:
        """The innermost op around a line."""
        offset = self.ir.lines.offset(line)
        holders = [path for path, span in self._spans.items() if span.start <= offset < span.end]
        return self._cut(holders[-1]) if holders else self.whole()

    def functions(self) -> list[Excerpt]:
        return [self._cut(path) for path in self._spans if not holds_symbols(path[-1].op)]

    def functions_in(self, module: OpPath) -> list[OpPath]:
        return [path for path in self._spans if path[:-1] == module and not holds_symbols(path[-1].op)]

    def function_names(self) -> list[str]:
        return sorted(path[-1].symbol for path in self._spans if not holds_symbols(path[-1].op))

    def at(self, wanted: OpPath) -> Excerpt | None:
        found = [path for path in self._spans if _name(path[-1]) == _name(wanted[-1]) or len(path) == 1]
        found = [path for path in found if is_same_place(path, wanted)]
        if not found:
            return None
        excerpt = self._cut(min(found, key=len))
        return replace(excerpt, path=wanted) if excerpt.path[0] == UNKNOWN_TOP else excerpt

    def all_named_like(self, path: OpPath) -> list[OpPath]:
        """The ops that have the symbol of the one at `path`, or like it have none."""
        last = path[-1]
        alike = (each for each in self._spans if _name(each[-1]) == _name(last))
        return [each for each in alike if holds_symbols(each[-1].op) == holds_symbols(last.op)]

    def only_one_named_like(self, path: OpPath) -> Excerpt | None:
        """A function keeps its symbol when a pass puts it into another module."""
        found = self.all_named_like(path)
        return self._cut(found[0]) if len(found) == 1 else None

    def _outline(self, step_path: OpPath, step: Step) -> dict[OpPath, OpSpan]:
        found = self.ir.paths
        top = found[0][0]
        if self.ir.language is not MLIR:
            is_a_fragment = len(found) == 1 and len(step_path) > 1  # A loop.
            root = step_path if is_a_fragment else step.holder or (Level(MODULE),)
            if step.op[0] == PATCH:  # It has only the blocks, so it cannot be compared with a whole function.
                root = (*step_path, Level(PATCH))
        elif step.translated_from:
            root = step.holder[:-1] or step_path[:1]
        elif step.header and step.header.scope:
            root = step_path[:1]
        else:
            root = step_path or (Level(top.op, top.symbol),)
        return by_path(found, root)

    def _cut(self, path: OpPath) -> Excerpt:
        span = self._spans[path]
        text = expand(dedented(self.text[span.start : span.end], span.indent), self.ir.aliases)
        first_line = self.ir.lines.line_at(span.start)
        module = (self.ir, first_line) if self.ir.language is LLVM_IR and has_positions(self.text, LLVM_IR) else None
        return Excerpt(path, ir_text(text, self.ir.language, spliced=True), first_line, module)


@lru_cache(maxsize=2)
def _positions_in(module: IrText) -> LoweredMap:
    return LoweredMap(module.lines, module.language)


def is_same_place(first: OpPath, second: OpPath) -> bool:
    """A path that does not start at the top module is compared as far as it goes."""
    if UNKNOWN_TOP not in (first[0], second[0]):
        return _below_top(first) == _below_top(second)
    length = min(len(first), len(second)) - 1
    return length > 0 and _below_top(first)[-length:] == _below_top(second)[-length:]


def may_change(step_path: OpPath, op: OpPath) -> bool:
    """Whether a pass on the op at `step_path` may change the op at `op`, other than in the functions that it holds."""
    if not step_path:
        return False
    if step_path[-1].op == CALL_GRAPH_GROUP:
        return True
    if UNKNOWN_TOP in (step_path[0], op[0]):
        return holds_symbols(step_path[-1].op) or is_same_place(step_path, op)
    if len(step_path) > len(op) and holds_symbols(op[-1].op):
        return False
    length = min(len(step_path), len(op))
    return is_same_place(step_path[:length], op[:length])


def _below_top(path: OpPath) -> list[tuple[str, int]]:
    return [(_name(level), level.position) for level in path[1:]]


def _name(level: Level) -> str:
    """An op keeps its symbol when it is lowered to another op."""
    return level.symbol or level.op
