"""Compiles a loop of loads for an AMD GPU, for which Triton uses the walk driver. It needs no GPU."""

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def total(p, q, n):
    offsets = tl.arange(0, 64)
    result = tl.zeros([64], tl.float32)
    for i in range(n):
        result += tl.load(p + i * 64 + offsets)
    tl.store(q + offsets, result)


signature = {"p": "*fp32", "q": "*fp32", "n": "i32"}
triton.compile(triton.compiler.ASTSource(total, signature), target=GPUTarget("hip", "gfx942", 64))
