"""Finds where a dump of LLVM IR or machine IR ends, and what it is a dump of."""

import re

from xxhash import xxh3_64_intdigest

from irstep.log.spans import MACHINE_FUNCTION, Body

FUNCTION, LOOP, CALL_GRAPH_GROUP, PATCH = "define", "loop", "scc", "patch"
DEFINITION = re.compile(rb'^(?:; Function Attrs:.*\n+)?define [^@\n]*@("[^"]*"|[\w$.-]+).*\{\n', re.M)

_OWN_LINE = (
    rb"\n|  |\t(?!\.)|[}@%!$]|; (?!ModuleID)|de(?:fine|clare) |attributes #|target "
    rb"|source_filename|module asm|uselistorder"
    rb'|(?:[\w$.-]+|"[^"\n]*"):(?: *;|\n)'
)
_FOREIGN_LINE = re.compile(rb"\n(?!%s|\Z)" % _OWN_LINE)
_IS_OWN_LINE = re.compile(_OWN_LINE)
_INSTRUCTION = re.compile(rb"%|[a-z#][a-z_\d]*(?: |\(|$)|\]")
_MACHINE = re.compile(rb"# Machine code for function (.*?):")
_MACHINE_END = re.compile(rb"\n# End machine code.*\n")
_PATCH = re.compile(rb"(?:(?:[ +-].*|\*\*\* IR for function .*|)\n)+")
_BLANK = re.compile(rb"\n*")


def read_body(text: bytes, unit: str) -> tuple[Body, bytes, int, bool]:
    """The dump at the start of `text`, its IR, how many lines it spans and whether other text follows it."""
    rest = text.lstrip(b"\n")
    op, symbol, closed = "module", "", True
    if machine := _MACHINE.match(rest):
        last = _MACHINE_END.search(rest)
        ir = spanned = rest[: last.end()] if last else rest
        op, symbol, closed = MACHINE_FUNCTION, machine[1].decode(errors="replace"), bool(last)
    elif rest.startswith((b" \n", b"+", b"-", b"*** IR for function")) and (patch := _PATCH.match(rest)):
        ir = spanned = patch[0].rstrip(b"\n") + b"\n"
        op, symbol = PATCH, unit
    else:
        ir, spanned = _lines_of_ir(rest)
        closed = bool(ir) and ir.rfind(b"\n}") >= ir.rfind(b"{\n")
        if ir.startswith((b"; Preheader:", b"; Loop:")):
            op, symbol = LOOP, unit
        elif first := DEFINITION.match(ir):
            several = DEFINITION.search(ir, first.end())
            op, symbol = (CALL_GRAPH_GROUP, unit) if several else (FUNCTION, function_name(first))
        elif not ir.startswith((b"; ModuleID", b"source_filename", b"target ")):
            op, symbol, closed = FUNCTION, unit, closed and b"declare " in ir
    body = Body(op, symbol, 0, len(ir), len(ir), len(ir), xxh3_64_intdigest(ir), closed)
    if op == "module" and (first := DEFINITION.search(ir)):
        body = body._replace(first_symbol_inside=first[1])
    lines = len(text) - len(rest) + spanned.count(b"\n") if ir else 0
    return body, ir, lines, (closed or not ir) and bool(rest[len(spanned) :].strip())


def function_name(definition: re.Match[bytes]) -> str:
    return definition[1].strip(b'"').decode(errors="replace")


def one_side(patch: bytes, sign: bytes) -> bytes:
    """The lines of a `-print-changed=diff` dump that are there before (`-`) or after (`+`) the pass."""
    kept = (line[1:] for line in patch.split(b"\n") if line.startswith((b" ", sign)))
    return b"\n".join(kept).strip(b"\n") + b"\n"


def _lines_of_ir(text: bytes) -> tuple[bytes, bytes]:
    """The IR, and the part of `text` that it came from."""
    if not text.startswith(b"; ModuleID") and not _IS_OWN_LINE.match(text):
        return b"", b""
    foreign = _FOREIGN_LINE.search(text)
    ir = text[: foreign.start()] if foreign else text
    in_function = ir.rfind(b"\n}") < (ir + b"\n").rfind(b"{\n")
    if not (foreign and (in_function or text.startswith(b"; Preheader:"))):
        ir = ir.rstrip(b"\n") + b"\n"
        return ir, ir
    # Inside a function, a line at the margin is an instruction that lost its indentation, or a logger's.
    kept: list[bytes] = []
    size = spanned = 0
    in_function = in_loop = text.startswith(b"; Preheader:")
    for line in text.splitlines(keepends=True):
        is_instruction = in_function and _INSTRUCTION.match(line) and not line.split(b";")[0].rstrip().endswith(b":")
        size += len(line)
        if is_instruction or _IS_OWN_LINE.match(line) or not kept:
            kept.append(b"  " + line if is_instruction else line)
            spanned = size if line.strip() else spanned
        elif in_loop or not in_function:
            break
        in_function = line.endswith(b"{\n") or (in_function and not line.startswith(b"}"))
    return b"".join(kept).rstrip(b"\n") + b"\n", text[:spanned]
