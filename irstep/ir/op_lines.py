"""The first and last line of an op with regions, found by indentation, without reading the whole text."""

from irstep.ir.lines import Lines
from irstep.syntax.language import MLIR


def first_line_of_op(lines: Lines, line: int) -> int:
    """For a label, or a line that ends or starts a further region, the line that names the op."""
    if not _continues_an_op(lines[line]):
        return line
    margin = _indent(lines[line])
    for above in range(line - 1, -1, -1):
        text = lines[above]
        if text and _indent(text) <= margin:
            if not _continues_an_op(text):
                return above
            margin = _indent(text)
    return line


def last_line_of_op(lines: Lines, first: int) -> int:
    """An op with regions has its types and its location on the line that closes the last of them."""
    last = first
    while True:
        if lines[last].endswith(b"{"):
            closer = lines.text.find(b"\n%s}" % (b" " * _indent(lines[last])), lines.offset(last))
            if closer < 0:
                return first
            last = lines.line_at(closer + 1)
        elif last + 1 < len(lines) and _opens_a_further_region(lines[last + 1]):
            last += 1
        else:
            return last


def _continues_an_op(text: bytes) -> bool:
    return text.lstrip().startswith((b"}", b"^")) or _opens_a_further_region(text)


def _opens_a_further_region(text: bytes) -> bool:
    """As the `(%in: f32, %init: f32) {` below a linalg.reduce does."""
    return text.endswith(b"{") and MLIR.read_line(text.lstrip()).continues_op


def _indent(text: bytes) -> int:
    return len(text) - len(text.lstrip())
