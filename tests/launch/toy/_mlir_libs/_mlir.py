"""Has the shape of MLIR's Python bindings, and writes its dumps as they do: the real ones are in tests/e2e."""

import itertools
import os
import time
from pathlib import Path
from types import SimpleNamespace


class Operation:
    context = SimpleNamespace(enable_multithreading=lambda _: None)

    def __init__(self, symbol="f", weights=""):
        self.operation = self
        self.symbol = symbol
        self.weights = weights
        self.value = 0
        self.counter = itertools.count()

    def text(self, with_weights=True):
        ir = f"module {{\n  func.func @{self.symbol}() {{\n    %0 = arith.constant {self.value} : i32\n  }}\n}}\n"
        section = f'{{-#\n  dialect_resources: {{\n    builtin: {{\n      w: "0x{self.weights}"\n    }}\n  }}\n#-}}\n'
        return ir + section if self.weights and with_weights else ir

    def print(self, file, binary):
        file.write(self.text().encode())


class PassManager:
    """Each pass adds one. `warn` also prints a warning, and `fail` raises."""

    def __init__(self, *passes):
        self.passes = passes
        self.printers = []

    def __str__(self):
        return f"builtin.module({','.join(self.passes)})"

    def enable_ir_printing(self, tree_printing_dir_path=None, large_resource_limit=None, **_):
        """Takes print_before_all, tree_printing_dir_path and large_resource_limit."""
        self.printers.append((tree_printing_dir_path, large_resource_limit is None))

    def run(self, operation):
        for name in self.passes:
            self._dump(f"Before {name} ({name})", operation)
            operation.value += 1
            if name == "warn":
                time.sleep(0.02)  # Some file systems tell times apart only by the tick.
                os.write(2, b"in.mlir:1:1: warning: hm\n")
            if name == "fail":
                self._dump(f"After {name} Failed ({name})", operation)
                raise ValueError("it failed")
            self._dump(f"After {name} ({name})", operation)

    def _dump(self, title, operation):
        for folder, with_weights in self.printers:
            text = f"// -----// IR Dump {title} //----- //\n{operation.text(with_weights)}\n"
            if not folder:
                os.write(2, text.encode())
                continue
            Path(folder, operation.symbol).mkdir(exist_ok=True)
            Path(folder, operation.symbol, f"{next(operation.counter)}_pass.mlir").write_text(text)


passmanager = SimpleNamespace(PassManager=PassManager)
