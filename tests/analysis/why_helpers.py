"""Asks `why` of a log, and writes the messages that compilers print."""

import lzma

from irstep.analysis.why import verdict_on
from irstep.report.why import verdict_lines, why_as_json
from tests.helpers import LOGS, read


def recorded(name):
    (path,) = (LOGS / "failures").rglob(f"{name}.log*")
    return (lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()).decode()


def why(data):
    return why_as_json(verdict_on(read(data)))


def only_failure(data):
    (failure,) = why(data)["failures"]
    return failure


def screen(data):
    return "\n".join(line.text for line in verdict_lines(verdict_on(read(data))))


def error(op, text, message="op is wrong"):
    note = f"a.mlir:1:1: note: see current operation: {text}"
    return f"a.mlir:1:1: error: '{op}' {message}\n  %0 = toy.quoted\n  ^\n{note}\n"


def stack_dump(*functions, arguments="toy-compile in.mlir"):
    frames = "".join(f" #{index} 0x0000000000401000 {name} (toy+0x1000)\n" for index, name in enumerate(functions))
    return f"Stack dump:\n0.\tProgram arguments: {arguments}\n{frames}"
