"""A Pygments lexer, registered as a plugin, so that `pygmentize` and Sphinx highlight MLIR."""

from collections.abc import Iterator

from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Name, Number, Punctuation, String, Text, Whitespace, _TokenType

from irstep.syntax.highlighting import TOKEN
from irstep.syntax.tokens import for_str

_TOKEN_TYPES = {
    "comment": Comment.Single,
    "op": Name.Function,
    "string": String,
    "value": Name.Variable,
    "symbol": Name.Label,
    "attribute": Name.Attribute,
    "type": Keyword.Type,
    "number": Number,
    "keyword": Keyword,
    None: Text,
}
_SPACE_OR_NOT = for_str(rb"\s+|\S+")


class MlirLexer(Lexer):
    """For MLIR in any dialect, and for whole pass logs. It never gives an error token."""

    name = "MLIR"
    url = "https://mlir.llvm.org/docs/LangRef/"
    aliases = ["mlir"]  # noqa: RUF012  Pygments wants lists.
    filenames = ["*.mlir"]  # noqa: RUF012
    mimetypes = ["text/x-mlir"]  # noqa: RUF012

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, _TokenType, str]]:
        position = 0
        for found in TOKEN.finditer(text):
            token = found[0].lstrip(" \t")  # The match of an op takes in its indentation.
            start = found.end() - len(token)
            yield from _between_tokens(text, position, start)
            yield start, _TOKEN_TYPES[found.lastgroup], token
            position = found.end()
        yield from _between_tokens(text, position, len(text))


def _between_tokens(text: str, start: int, end: int) -> Iterator[tuple[int, _TokenType, str]]:
    for found in _SPACE_OR_NOT.finditer(text, start, end):
        yield found.start(), Whitespace if found[0].isspace() else Punctuation, found[0]
