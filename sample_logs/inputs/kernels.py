"""Compiles a Triton kernel, `clamp` or `gram`, for a fixed target. It needs no GPU."""

import sys

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def clamp(source, target, limit):
    index = tl.arange(0, 16)
    tl.store(target + index, tl.minimum(tl.load(source + index), limit * 1))


@triton.jit
def gram(source, target, limit):
    index = tl.arange(0, 32)
    total = tl.zeros((32, 32), tl.float32)
    for start in range(0, limit, 32):
        rows = tl.load(source + index[:, None] * limit + (start + index)[None, :])
        columns = tl.load(source + (start + index)[:, None] + index[None, :] * limit)
        total += tl.dot(rows, columns)
    tl.store(target + index[:, None] * 32 + index[None, :], total)


kernel = {"clamp": clamp, "gram": gram}[sys.argv[1]]
signature = {"source": "*fp32", "target": "*fp32", "limit": "i32"}
triton.compile(triton.compiler.ASTSource(kernel, signature), target=GPUTarget("cuda", 80, 32))
