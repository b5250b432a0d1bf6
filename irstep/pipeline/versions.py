"""The state of an op at some point of the compile: a piece of one dump, with newer dumps of its parts set in."""

from typing import NamedTuple

from irstep.log.llvm_body import PATCH
from irstep.log.spans import Dump


class Piece(NamedTuple):
    """An op in a dump, by offsets into the dump's text."""

    dump: Dump
    start: int
    end: int
    indent: int = 0
    is_root: bool = False

    @classmethod
    def whole(cls, dump: Dump) -> "Piece":
        return cls(dump, dump.body.op_start, dump.body.op_end, is_root=True)


class Version(NamedTuple):
    piece: Piece
    patches: tuple[tuple[Piece, "Version"], ...] = ()
    """Parts of `piece`, in order, each with what stands in its place."""

    @classmethod
    def of(cls, dump: Dump) -> "Version":
        return cls(Piece.whole(dump))

    @property
    def dump(self) -> Dump:
        """The dump that shows the op itself. Its patches come from later ones."""
        return self.piece.dump

    @property
    def is_whole_dump(self) -> bool:
        return self.piece.is_root and not self.patches

    def is_same_dump_as(self, other: "Version") -> bool:
        """Equal to the byte, which is known without reading either."""
        one, another = self.piece.dump.body, other.piece.dump.body
        return self.is_whole_dump and other.is_whole_dump and one.digest == another.digest and one.op != PATCH

    def dumps(self) -> list[Dump]:
        return [self.piece.dump, *(dump for _, patch in self.patches for dump in patch.dumps())]
