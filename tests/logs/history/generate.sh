#!/usr/bin/env bash
# Rewrites the logs of this folder. Needs iree-compile, torch-mlir-opt and a python with Triton, on PATH.
set -euo pipefail
cd "$(dirname "$0")"

iree() {
  local name=$1; shift
  iree-compile matmul.mlir -o /dev/null --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu \
    --iree-llvmcpu-target-cpu=haswell --compile-to=executable-targets \
    --mlir-disable-threading --mlir-print-ir-after-all --mlir-print-ir-after-change "$@" 2>&1 | xz > "$name.log.xz"
}
iree iree
iree iree-located --mlir-print-debuginfo

PYTHONPATH=../../.. python -c 'from benchmarks.models import transformer; print(transformer(18))' |
  torch-mlir-opt -o /dev/null --mlir-print-ir-before-all --mlir-print-ir-after-all --mlir-elide-resource-strings-if-larger=0 \
    --pass-pipeline='builtin.module(func.func(torch-decompose-complex-ops,convert-torch-to-linalg,canonicalize,cse))' 2>&1 |
  xz > layers.log.xz

cache=$(mktemp -d)
trap 'rm -r "$cache"' EXIT
TRITON_CACHE_DIR=$cache TRITON_DEFAULT_FP_FUSION=1 MLIR_ENABLE_DUMP=1 python ../../../sample_logs/inputs/kernels.py gram 2>&1 |
  sed -E 's|"[^" ]*/([^"/]*\.py")|"\1|g' | xz > triton.log.xz
