"""The languages that a dump can be written in. Each dump carries one, and two languages are never compared."""

from irstep.syntax.grammar import Language
from irstep.syntax.llvm_ir import LLVM_IR
from irstep.syntax.machine_ir import MACHINE_IR
from irstep.syntax.mlir import MLIR

__all__ = ["LLVM_IR", "MACHINE_IR", "MLIR", "Language"]
