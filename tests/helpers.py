"""The project's logs, and small ones made to order."""

import lzma
import re
import time
from functools import cache
from pathlib import Path

from irstep.pipeline.log import Log
from irstep.source.source import Source
from irstep.source.store import Store

ROOT = Path(__file__).parent.parent
SAMPLES, LOGS = ROOT / "sample_logs", ROOT / "tests/logs"
FORWARD, FAILED, TRACES = SAMPLES / "forward.log", SAMPLES / "failed.log", SAMPLES / "traces.log.xz"
RULE = "//===-------------------------------------------===//"


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@cache
def raw(name):
    path = next(path for folder in (LOGS, SAMPLES) for path in folder.glob(f"{name}.log*"))
    return lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()


def source_of(data):
    source = Source("test.log", Store.temporary())
    source.append(data.encode() if isinstance(data, str) else data)
    return source


def read(data, given_input=None):
    return Log.read(source_of(data), given_input)


def statuses(log):
    return [log.status(step) for step in log.steps]


def outline(log):
    return [(step.name, step.target, log.status(step)) for step in log.steps]


def function(*lines, name="f", arguments="%x: i32, %y: i32"):
    return "\n".join([f"func.func @{name}({arguments}) {{", *(f"  {line}" for line in lines), "}"]) + "\n"


def module(*ops, aliases=""):
    inner = "".join(f"  {line}\n" for op in ops for line in op.splitlines())
    return f"{aliases}module {{\n{inner}}}\n"


def constant(value, name="f"):
    return function(f"%0 = arith.constant {value} : i32", "return", name=name)


def dump(name, ir, when="After"):
    return f"// -----// IR Dump {when} {name} ({name.split()[0].lower()}) //----- //\n{ir}\n"


def keep_only(log, when):
    """A log that has both kinds of dump, with one kind left out."""
    return b"".join(part for part in re.split(rb"(?=// -----// IR Dump )", log) if b"IR Dump " + when in part[:40])


def greedy_block(op, address, pattern, *events):
    lines = [RULE, f"Processing operation : '{op}'({address:#x}) {{", f"  * Pattern {pattern} : '{op} -> ()' {{"]
    lines += [f"    ** {event}" for event in events]
    return "\n".join(
        [*lines, "  } -> success : pattern applied successfully", "} -> success : pattern matched", RULE, ""]
    )


def looping_trace(rounds):
    there = greedy_block("toy.a", 16, "ns::AToB", "Insert  : 'toy.b'(0x20)", "Erase   : 'toy.a'(0x10)")
    back = greedy_block("toy.b", 32, "ns::BToA", "Insert  : 'toy.a'(0x10)", "Erase   : 'toy.b'(0x20)")
    return (there + back) * rounds


FAILED_CONVERSION = f"""{RULE}
Legalizing operation : 'toy.load'(0x100) {{
  %0 = "toy.load"() : () -> i32
  * Fold {{
  }} -> FAILURE : unable to fold
  * Pattern : 'toy.load -> ()' {{
Trying to match "(anonymous namespace)::FastLoad"
    ** Failure : the address is not aligned
"(anonymous namespace)::FastLoad" result 0
  }} -> FAILURE : pattern failed to match
  * Pattern : 'toy.load -> ()' {{
Trying to match "toy::SlowLoad"
    ** Insert  : 'toy.index'(0x200)
    ** Insert  : 'toy.gather'(0x300)
    ** Replace : 'toy.load'(0x100)
"toy::SlowLoad" result 1
    {RULE}
    Legalizing operation : 'toy.index'(0x200) {{
      * Pattern : 'toy.index -> ()' {{
Trying to match "toy::LowerIndex"
        ** Replace : 'toy.index'(0x200)
"toy::LowerIndex" result 1
      }} -> SUCCESS : pattern applied successfully
    }} -> SUCCESS
    {RULE}
    {RULE}
    Legalizing operation : 'toy.gather'(0x300) {{
    }} -> FAILURE : no matched legalization pattern
    {RULE}
  }} -> FAILURE : failed to legalize generated operation 'toy.gather'(0x0000000000000300)
}} -> FAILURE : pattern failed to match
}} -> FAILURE : no matched legalization pattern
{RULE}
in.mlir:2:3: error: failed to legalize operation 'toy.load'
"""
"""Written out, since no compiler that can be installed both traces and fails to legalize."""
