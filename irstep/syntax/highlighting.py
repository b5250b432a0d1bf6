"""The role of each token in MLIR, LLVM IR or machine IR of any dialect, for colouring. No text is an error."""

from irstep.syntax.tokens import ALIAS, BLOCK, COMMENT, DIALECT_OP_NAME, OP_NAME, SYMBOL, VALUE_USE, for_str

_WORD = rb"[A-Za-z_][\w.]*+"
_BUILTIN_TYPE = rb"(?:tensor|memref|vector|tuple|complex)(?=<)|(?:[\d?]+x)+\w*|(?:[su]?i\d+|b?f\d+\w*|index|ptr)\b"
_AFTER_RESULTS = rb'(?:^[ \t]*+|(?<== ))(?:%s|"%s"(?=\())' % (DIALECT_OP_NAME, OP_NAME)

# Where two roles match at one place, the first wins.
_PATTERNS = {
    "value": VALUE_USE + rb"|\$\w+",
    "type": rb"(?=!)%s|%s" % (ALIAS, _BUILTIN_TYPE),
    "op": _AFTER_RESULTS + rb"|^[ \t]*+[a-z]\w*+(?!:)",
    "string": rb'"(?:[^"\\\n]++|\\.)*+"?',  # It may be cut off at the edge of the screen.
    "symbol": b"%s|%s" % (SYMBOL, BLOCK),
    "attribute": b"%s|%s(?= = )" % (ALIAS, _WORD),
    "number": rb"-?\d[\w.]*(?:[+-]\d+)?|(?:true|false)\b",
    "comment": COMMENT + rb"|(?:^|(?<=[ \t]))[;#] .*",
    "keyword": rb"(?:ins|outs|to|step|iter_args|attributes|private|public|else|loc|dense\w*|affine_\w+|label)\b",
}
ROLES = tuple(_PATTERNS)

_NAMED = b"|".join(b"(?P<%s>%s)" % (role.encode(), pattern) for role, pattern in _PATTERNS.items())
TOKEN = for_str(b"(?m)%s|%s" % (_NAMED, _WORD))
"""A match's `lastgroup` is its role, or None for a plain word. It is one pattern, since that is the fastest."""
