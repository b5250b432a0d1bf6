"""A Pygments lexer for a line of MLIR, LLVM IR or machine IR in any dialect. It never gives an error token."""

import re
from collections.abc import Iterator

from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Name, Number, String, _TokenType

TOKENS = {
    "comment": Comment,
    "op": Name.Function,
    "string": String,
    "value": Name.Variable,
    "symbol": Name.Label,
    "attribute": Name.Attribute,
    "type": Keyword.Type,
    "number": Number,
    "keyword": Keyword,
}

# One expression in place of a RegexLexer's list of them, since a screenful is lexed on every step.
_TOKEN = re.compile(
    r"(?P<value>%[\w$.#-]+|\$\w+)"
    r"|(?P<type>![\w.]+|(?:tensor|memref|vector|tuple|complex)(?=<)|(?:[\d?]+x)+\w*|(?:[su]?i\d+|b?f\d+\w*|index|ptr)\b)"
    r"|(?P<op>(?:^\s*|(?<== ))(?:[a-z_]\w*(?:\.[\w$]+)+|\"[\w.$]+\"(?=\())|^\s*[a-z]\w*+(?!:))"
    r'|(?P<string>"(?:[^"\\]|\\.)*+"?)'
    r'|(?P<symbol>@(?:"[^"]*"|[\w$.-]+)|\^\w+)'
    r"|(?P<attribute>#[\w$.]+|[A-Za-z_][\w.]*+(?= = ))"
    r"|(?P<number>-?\d[\w.]*(?:[+-]\d+)?|(?:true|false)\b)"
    r"|(?P<comment>//.*|(?:^|(?<= ))[;#] .*)"
    r"|(?P<keyword>(?:ins|outs|to|step|iter_args|attributes|private|public|else|loc|dense\w*|affine_\w+|label)\b)"
    r"|[A-Za-z_][\w.]*+"
)


class IrLexer(Lexer):
    name = "MLIR"

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, _TokenType, str]]:
        """Plain text between the tokens is left out."""
        return (
            (found.start(), TOKENS[found.lastgroup], found[0]) for found in _TOKEN.finditer(text) if found.lastgroup
        )
