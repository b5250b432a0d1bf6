"""The state of an op at some point of the compile: its text in one dump, with newer dumps of its parts set in."""

from typing import NamedTuple

from irstep.ir.outline import MODULE, OpSpan
from irstep.log.llvm_body import PATCH
from irstep.log.spans import Dump


class Version(NamedTuple):
    """Holds only offsets. `Texts` reads the IR."""

    dump: Dump
    """The dump that shows the op itself. Its patches come from later ones."""
    span: OpSpan
    """Where the op stands in that dump."""
    patches: tuple[tuple[OpSpan, "Version"], ...] = ()
    """Ops inside `span`, in order, each with the newer version that takes its place."""

    @classmethod
    def of(cls, dump: Dump) -> "Version":
        body = dump.body
        return cls(dump, OpSpan(body.op, body.symbol, body.op_start, body.op_end))

    @property
    def is_root(self) -> bool:
        """Whether the dump is of this op, and not of one around it."""
        return not self.span.indent and self.span.op == self.dump.body.op

    @property
    def is_whole_dump(self) -> bool:
        return not self.patches and self.is_root

    @property
    def is_spliced(self) -> bool:
        """Whether its numbering may come from text that it lacks. An LLVM function's metadata is defined outside it."""
        return not self.is_whole_dump or (self.dump.language.numbers_each_function_anew and self.span.op != MODULE)

    def is_same_dump_as(self, other: "Version") -> bool:
        """Equal to the byte, which is known without reading either."""
        body = self.dump.body
        return body.digest == other.dump.body.digest and body.op != PATCH and self.is_whole_dump and other.is_whole_dump

    def patched(self, patches: list[tuple[OpSpan, "Version"]]) -> "Version":
        if not patches:
            return self
        return Version(self.dump, self.span, tuple(sorted(patches, key=lambda patch: patch[0].start)))

    def dumps(self) -> list[Dump]:
        found = [self.dump]
        for _, patch in self.patches:
            found += patch.dumps()
        return found
