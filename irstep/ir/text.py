"""One text of IR, and all that is known of its structure. Get it from `ir_text`, so that each text is read once."""

import re
from collections.abc import Iterator
from functools import cached_property
from threading import Lock

import stringzilla as sz
from cachetools import cached
from xxhash import xxh3_64_intdigest, xxh3_128_intdigest

from irstep.caches import sized_cache
from irstep.ir.aliases import Aliases, expand, on_one_line, without_locations
from irstep.ir.compare import has_locations
from irstep.ir.display import op_name_of, shorten_constants
from irstep.ir.lines import Lines
from irstep.ir.numbering import Number, take_numbers
from irstep.ir.outline import OpSpan, holds_symbols, inner_ops, llvm_functions, op_bounds
from irstep.ir.reader import ParsedIr, parse
from irstep.ir.units import alias_table, paths
from irstep.syntax.language import MLIR, Language
from irstep.syntax.tokens import ALIAS

_ALIAS_NAME = re.compile(rb"^(?=([#!]))%s =" % ALIAS, re.M)
_LOCATION_ALIAS = re.compile(rb"^#loc\d* = .*", re.M)
_MOST_BYTES_KEPT = 6 << 20


class IrText:
    """Each part is worked out when it is first asked for. All parts agree on lines, which count from 0."""

    def __init__(self, text: bytes, language: Language, spliced: bool) -> None:
        self.text = text
        self.language = language
        self._spliced = spliced
        self.op_start, self.op_end = op_bounds(text) if language.has_aliases else (0, len(text))
        """Where the top op stands in `text`, between its aliases and its blobs."""
        self.is_generic = language.has_generic_form and text.startswith(b'"', self.op_start)

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    @cached_property
    def aliases(self) -> Aliases:
        return on_one_line(alias_table(self.text)) if self.language.has_aliases else {}

    @cached_property
    def paths(self) -> list[tuple[OpSpan, ...]]:
        """Each op that passes can run on, with the ops around it, outermost first."""
        return list(paths(self.text, self.language))

    @cached_property
    def parsed(self) -> ParsedIr:
        """The shape, operands, parent and extent of each op."""
        return parse([without_locations(self.plain)], self.language)[0]

    def op_name(self, line: int) -> str:
        instruction = "" if self.language is MLIR else self.language.instruction_on(self.lines[line])
        return instruction or op_name_of(self.lines[line])

    def op_text(self, line: int) -> str:
        """The line as an answer quotes it."""
        return shorten_constants(without_locations(self.lines[line])).strip().decode(errors="replace")

    @property
    def plain(self) -> bytes:
        """The text with its spelling taken out: no aliases, printer numbers or long constants."""
        return self._plain_and_numbers[0]

    @property
    def numbers(self) -> dict[int, list[Number]]:
        """The printer numbers that `plain` lacks, by line."""
        return self._plain_and_numbers[1]

    @cached_property
    def has_locations(self) -> bool:
        return has_locations(self.plain)

    @cached_property
    def functions(self) -> dict[int, OpSpan]:
        """By digest, in order, the functions in `plain` of which equal text proves equal IR."""
        view = memoryview(self.plain)
        return {xxh3_64_intdigest(view[span.start : span.end]): span for span in self._closed_functions()}

    def lines_outside_the_op(self) -> Iterator[tuple[int, bytes]]:
        """The number and text of each line of aliases or blobs. The text of a blob is shortened."""
        yield from enumerate(self.text[: self.op_start].splitlines())
        if self.op_end < len(self.text):
            _, end = op_bounds(self._shortened)
            yield from enumerate(self._shortened[end:].splitlines(), self._shortened.count(b"\n", 0, end))

    @cached_property
    def _shortened(self) -> bytes:
        return shorten_constants(self.text, digits=16)

    @cached_property
    def _plain_and_numbers(self) -> tuple[bytes, dict[int, list[Number]]]:
        language = self.language
        text = _with_aliases_written_out(self._shortened) if language.has_aliases else self._shortened
        return take_numbers(language.respell(text, self._spliced), language, self._spliced)

    def _closed_functions(self) -> list[OpSpan]:
        """Those that use no value from outside."""
        text = self.plain
        if not self.language.has_aliases:
            # `$` is in the respelled names of metadata and attribute groups, which are defined below the functions.
            return [span for span in llvm_functions(text) if text.find(b"$", span.start, span.end) < 0]
        start, end = op_bounds(text)
        if sz.find(text, b"\n  %", start, end) >= 0:
            return []
        spans = list(inner_ops(text, start, end, 0))
        if len(spans) == 1 and holds_symbols(spans[0].op):
            return list(inner_ops(text, spans[0].start, spans[0].end, 2))
        return spans


@cached(
    sized_cache(_MOST_BYTES_KEPT, lambda known: len(known.text)),
    key=lambda text, language=MLIR, spliced=False: (xxh3_128_intdigest(text), language, spliced),
    lock=Lock(),
)
def ir_text(text: bytes, language: Language = MLIR, spliced: bool = False) -> IrText:
    """`spliced` says that the text was put together from several dumps, so its aliases and numbers may be stale."""
    return IrText(text, language, spliced)


def _with_aliases_written_out(text: bytes) -> bytes:
    start, end = op_bounds(text)
    above = text[:start]
    below = text[end:]
    if not above and not below:
        return text
    table = on_one_line(alias_table(text))
    return expand(_without_alias_names(above) + text[start:end] + _without_alias_names(below), table)


def _without_alias_names(definitions: bytes) -> bytes:
    """Each is called `_`, so that its line still reads as an alias. A location goes whole: it shows at its uses."""
    return _ALIAS_NAME.sub(rb"\1_ =", _LOCATION_ALIAS.sub(b"#_ = ", definitions))
