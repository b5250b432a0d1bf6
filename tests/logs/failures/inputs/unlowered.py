"""Lowers two ops that torch-mlir has no pattern for, through its Python bindings."""

from torch_mlir import ir, passmanager
from torch_mlir.dialects import torch

SOURCE = """!t = !torch.vtensor<[4,6],f32>
func.func @f(%x: !t) -> !t {
  %one = torch.constant.int 1
  %list = torch.prim.ListConstruct %one : (!torch.int) -> !torch.list<int>
  %0 = torch.aten.roll %x, %list, %list : !t, !torch.list<int>, !torch.list<int> -> !t
  %1 = torch.aten.tanh %0 : !t -> !t
  %2 = torch.aten.frac %1 : !t -> !t
  return %2 : !t
}"""

with ir.Context() as context:
    torch.register_dialect(context)
    context.enable_multithreading(False)
    manager = passmanager.PassManager.parse("builtin.module(torch-backend-to-linalg-on-tensors-backend-pipeline)")
    manager.enable_ir_printing()
    manager.run(ir.Module.parse(SOURCE).operation)
