#!/bin/sh
# Rewrites the generic forms that the reducer's tests read.
set -eu
cd "$(dirname "$0")"
mlir-opt-22 mixed.mlir --mlir-print-op-generic -o mixed.generic.mlir
mlir-opt-22 mixed.mlir --mlir-print-op-generic --mlir-print-debuginfo -o mixed.located.mlir
# Older printers have no properties, and use a name again in the next function.
printf 'func.func @%s(%%x: %s) -> %s {\n %%0 = math.absf %%x : %s\n return %%0 : %s\n}\n' f f32 f32 f32 f32 g f64 f64 f64 f64 |
    mlir-opt-16 --mlir-print-op-generic -o older.generic.mlir
