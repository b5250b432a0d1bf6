#!/usr/bin/env bash
# Prints IR of many dialects and languages for the diff's tests. It needs Debian's mlir-22-tools, llvm-22 and clang-22,
# and the compilers of `make compilers` on PATH. inputs/circt.mlir is read as it is, in the form that CIRCT prints.
set -euo pipefail
cd "$(dirname "$0")/inputs"

for name in control parallel meta; do
  mlir-opt-22 $name.mlir -o ../$name.mlir
done
mlir-opt-22 control.mlir --mlir-print-op-generic -o ../generic.mlir
mlir-opt-22 control.mlir --mlir-print-debuginfo --mlir-print-value-users -o ../located.mlir
iree-opt stablehlo.mlir -o ../stablehlo.mlir

iree=(iree-compile ../../inputs/scale.mlir --iree-hal-target-device=local --iree-llvmcpu-target-cpu=generic
  --iree-hal-local-target-device-backends=llvm-cpu)
for phase in dispatch-creation stream executable-sources; do
  "${iree[@]}" --compile-to=$phase -o ../iree-$phase.mlir
done

clang=(clang-22 --target=aarch64-linux-gnu -S -emit-llvm -fno-ident -fdebug-compilation-dir=. shapes.cpp)
"${clang[@]}" -O1 -g -o ../debug.ll
"${clang[@]}" -O1 -Xclang -disable-llvm-passes -o - |
  opt-22 -passes='function(sroa,instcombine<no-verify-fixpoint>,tailcallelim),globalopt,function-attrs' \
    -print-changed -disable-output 2> ../opt.log
"${clang[@]}" -O1 -o - |
  llc-22 -global-isel -filter-print-funcs=_Z4pick4PairPii -print-after-all -o /dev/null 2>&1 |
  xz -9 > ../llc.log.xz
