"""Gives an .mlir file, as a person writes it, the outer form that a compiler would print."""

import re

_COMMENT = re.compile(rb'("(?:[^"\\\n]|\\.)*+")|[ \t]*//.*')
_ALIAS = re.compile(rb"^[#!][\w$.-]+ = .*\n", re.M)
_MODULE = re.compile(rb'^"?(?:builtin\.)?module\b', re.M)


def as_module(text: bytes) -> bytes:
    """The parser drops comments, and puts a module around ops that have none."""
    text, marker, resources = text.removeprefix("\ufeff".encode()).partition(b"{-#")
    if b"//" in text:
        text = _COMMENT.sub(lambda found: found[1] or b"", text)
    if not _MODULE.search(text):
        ops = _ALIAS.sub(b"", text + b"\n").strip().replace(b"\n", b"\n  ")
        text = b"%smodule {\n  %s\n}" % (b"".join(_ALIAS.findall(text + b"\n")), ops)
    return text.strip() + b"\n\n" + marker + resources
