#!/usr/bin/env bash
# Rewrites the logs of this folder. Needs iree-compile on PATH.
set -euo pipefail
cd "$(dirname "$0")"

passes=iree-hal-resolve-device-aliases,iree-hal-materialize-interfaces,iree-llvmcpu-select-lowering-strategy
passes+=,iree-llvmcpu-tile-and-fuse-producer-consumer,iree-codegen-generic-vectorization

record() {
  local name=$1 model=$2; shift 2
  iree-compile - -o /dev/null --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu \
    --mlir-disable-threading --mlir-print-ir-before=$passes --mlir-print-ir-after=$passes "$@" \
    < "$model.mlir" 2>&1 | xz > "$name.log.xz"
}
record zen4 matmul --iree-llvmcpu-target-cpu=znver4
record haswell matmul --iree-llvmcpu-target-cpu=haswell
record zen4-data-tiling matmul --iree-llvmcpu-target-cpu=znver4 --iree-opt-data-tiling
record zen4-softmax-first softmax-matmul --iree-llvmcpu-target-cpu=znver4
