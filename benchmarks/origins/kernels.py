"""Compiles a Triton kernel, and writes a log for each pass. It runs in the compilers' Python.

usage: kernels.py KERNEL TARGET FOLDER
"""

import re
import sys
from pathlib import Path
from types import ModuleType

import triton
import triton.language as tl
from triton._C.libtriton import amd, ir, nvidia, passes
from triton.backends.compiler import GPUTarget

TARGETS = {
    "sm80": GPUTarget("cuda", 80, 32),
    "sm90": GPUTarget("cuda", 90, 32),
    "gfx942": GPUTarget("hip", "gfx942", 64),
    "gfx1100": GPUTarget("hip", "gfx1100", 32),
}
PassManager = ir.pass_manager


@triton.jit
def softmax(X, Y, N):
    row = tl.program_id(0) * N
    at = tl.arange(0, 512)
    x = tl.load(X + row + at, mask=at < N, other=-1e9)
    powers = tl.exp(x - tl.max(x, 0))
    tl.store(Y + row + at, powers / tl.sum(powers, 0), mask=at < N)


@triton.jit
def norm(X, Y, N):
    row = tl.program_id(0) * N
    at = tl.arange(0, 512)
    squares = tl.zeros((512,), tl.float32)
    for start in range(0, N, 512):
        x = tl.load(X + row + start + at, mask=start + at < N, other=0.0)
        squares += x * x
    scale = 1 / tl.sqrt(tl.sum(squares, 0) / N + 1e-5)
    for start in range(0, N, 512):
        x = tl.load(X + row + start + at, mask=start + at < N)
        tl.store(Y + row + start + at, x * scale, mask=start + at < N)


@triton.jit
def gram(X, Y, N):
    rows = tl.arange(0, 32)
    total = tl.zeros((32, 32), tl.float32)
    for start in range(0, N, 16):
        x = tl.load(X + rows[:, None] * N + tl.arange(0, 16)[None, :] + start).to(tl.float16)
        total = tl.dot(x, tl.trans(x), total)
    tl.store(Y + rows[:, None] * 32 + rows[None, :], tl.maximum(total, 0.0))


@triton.jit
def scan(X, Y, N):
    at = tl.program_id(0) * 512 + tl.arange(0, 512)
    x = tl.load(X + at, mask=at < N)
    tl.atomic_add(Y + at % 7, tl.cumsum(tl.where(x > 0, x, 0.1 * x), 0), mask=at < N)


@triton.jit
def flash(X, Y, N):
    at = tl.arange(0, 32)
    query = tl.load(X + at[:, None] * 32 + at[None, :]).to(tl.float16)
    peak = tl.full((32,), -1e9, tl.float32)
    total = tl.zeros((32, 32), tl.float32)
    for start in range(0, N, 32):
        scores = tl.dot(query, tl.load(X + (start + at)[None, :] * 32 + at[:, None]).to(tl.float16))
        higher = tl.maximum(peak, tl.max(scores, 1))
        total = total * tl.exp2(peak - higher)[:, None] + tl.exp2(scores - higher[:, None])
        peak = higher
    tl.store(Y + at[:, None] * 32 + at[None, :], total)


@triton.jit
def gelu(X, Y, N):
    at = tl.program_id(0) * 512 + tl.arange(0, 512)
    x = tl.load(X + at, mask=at < N)
    tl.store(Y + at, 0.5 * x * (1 + tl.erf(x * 0.7071)) + tl.load(Y + at, mask=at < N), mask=at < N)


@triton.jit
def flip(X, Y, N):
    rows = tl.program_id(0) * 32 + tl.arange(0, 32)
    columns = tl.arange(0, 16)
    x = tl.load(X + rows[:, None] * N + columns[None, :], mask=rows[:, None] < N, other=0.0)
    tl.store(Y + columns[:, None] * N + rows[None, :], tl.trans(x) - tl.sum(x, 1)[None, :])


@triton.jit
def entropy(X, Y, N):
    at = tl.arange(0, 256)
    x = tl.load(X + tl.program_id(0) * N + at, mask=at < N, other=0.0)
    share = tl.abs(x) / tl.sum(tl.abs(x), 0)
    tl.store(Y + tl.program_id(0), -tl.sum(tl.where(share > 0, share * tl.log(share), 0.0), 0))


@triton.jit
def rotate(X, Y, N):
    rows = tl.program_id(0) * 8 + tl.arange(0, 8)
    at = rows[:, None] * 64 + tl.arange(0, 32)[None, :]
    angle = rows[:, None].to(tl.float32) * tl.exp2(-tl.arange(0, 32)[None, :].to(tl.float32))
    first, second = tl.load(X + at), tl.load(X + at + 32)
    if N > 0:
        tl.store(Y + at, first * tl.cos(angle) - second * tl.sin(angle))
    else:
        tl.store(Y + at + 32, first * tl.sin(angle) + second * tl.cos(angle))


@triton.jit
def nearest(X, Y, N):
    at = tl.arange(0, 16)
    points = tl.load(X + (tl.program_id(0) * 16 + at)[:, None] * N + tl.arange(0, 64)[None, :])
    centre = tl.load(Y + tl.arange(0, 64))
    best = tl.argmin(tl.abs(points - centre[None, :]), 1)
    tl.store(Y + 64 + at, best.to(tl.float32) / N)


@triton.jit
def blur(X, Y, N):
    at = tl.program_id(0) * 256 + tl.arange(0, 256)
    total = tl.zeros((256,), tl.float32)
    step = 1
    while step < N:
        total += tl.load(X + at + step, mask=at + step < N, other=0.0) / step
        step *= 2
    tl.store(Y + at, tl.sigmoid(tl.clamp(total, -4.0, 4.0)), mask=at < N)


class OnePassAtATime:
    """Stands in for Triton's pass manager. It runs each pass again, on a copy whose ops have their own locations."""

    def __init__(self, context):
        self.context = context
        self.added = []

    def enable_debug(self):
        return False

    def run(self, module, stage):
        for name, add, arguments in self.added:
            Path("m.mlir").write_text(module.str_nodebug())
            copy = ir.parse_mlir_module("m.mlir", self.context)
            before = dump("Before", name, copy)
            for each in (copy, module):
                manager = PassManager(self.context)
                add(manager, *arguments)
                manager.run(each, stage)
            (folder / f"{name}.log").write_text(before + dump("After", name, copy))


def dump(when, name, module):
    """With each location written out."""
    text = str(module)
    places = dict(re.findall(r"(?m)^(#loc\d*) = loc\((.*)\)$", text))
    text = re.sub(r"(?m)^#loc\d* = .*\n", "", text)
    while re.search(r"#loc\d*\b", text):
        text = re.sub(r"#loc\d*\b", lambda alias: places[alias[0]], text)
    return f"// -----// IR Dump {when} {name} ({name}) //----- //\n{text.strip()}\n\n"


def note_added_passes(module):
    def noting(name, add):
        return lambda manager, *arguments: manager.added.append((name.removeprefix("add_"), add, arguments))

    for name, member in list(vars(module).items()):
        if name.startswith("add_"):
            setattr(module, name, noting(name, member))
        elif isinstance(member, ModuleType):
            note_added_passes(member)


kernel, target, folder = globals()[sys.argv[1]], TARGETS[sys.argv[2]], Path(sys.argv[3])
for package in (passes, nvidia.passes, amd.passes):
    note_added_passes(package)
ir.pass_manager = OnePassAtATime
aligned = {(index,): [["tt.divisibility", 16]] for index in range(3)}
triton.compile(triton.compiler.ASTSource(kernel, {"X": "*fp32", "Y": "*fp32", "N": "i32"}, {}, aligned), target=target)
