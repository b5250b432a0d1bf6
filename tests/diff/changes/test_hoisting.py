"""Buffers that became globals. `test_hard_passes.py` has a real pass. These are its corners, written by hand."""

from irstep.diff.diff import Comparison
from tests.helpers import function, module

GLOBAL = "llvm.mlir.global private @{}() : !llvm.array<8 x array<2 x f32>>\n"
FIRST = "%a = memref.alloc() : memref<8x2xf32>"
SECOND = "%b = memref.alloc() : memref<8x2xf32>"


def sources(removed, added):
    """For the text of each new op, that of its source. The new ops stand at the top, and the old ones further down."""
    before = module(function("%i = gpu.thread_id x", *removed, "return"))
    body = function(*added, "%i = rocdl.workitem.id.x : i32", "llvm.return").replace("func.func", "llvm.func")
    after = module(*map(GLOBAL.format, "gh"), body)
    old, new = ([line.strip() for line in text.split("\n")] for text in (before, after))
    found = Comparison(before.encode(), after.encode()).sources.of
    return {new[op]: old[source] for op, source in found.items()}


def address(name):
    return f"%{name} = llvm.mlir.addressof @{name} : !llvm.ptr"


def start_of(name):
    return f"%{name}0 = llvm.getelementptr %{name}[0, 0] : (!llvm.ptr) -> !llvm.ptr"


def test_equal_buffers_keep_their_order():
    found = sources([FIRST, SECOND], [address("g"), start_of("g"), address("h"), start_of("h")])
    assert (found[start_of("g")], found[start_of("h")]) == (FIRST, SECOND)


def test_dimensions_do_not_tell_two_kinds_of_buffer_apart():
    on_the_stack = "%s = memref.alloca() : memref<8x2xf32>"
    found = sources([on_the_stack, FIRST], [address("g"), start_of("g")])
    assert found.get(start_of("g")) != on_the_stack


def test_the_ops_of_two_globals_may_be_mixed():
    found = sources([FIRST, SECOND], [address("g"), address("h"), start_of("h"), start_of("g")])
    assert found[start_of("g")] == FIRST
