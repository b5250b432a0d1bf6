#!/usr/bin/env bash
# Rewrites the log of this folder. Needs iree-compile on PATH. Threads stay on, so that they interleave the dispatches.
set -euo pipefail
cd "$(dirname "$0")"

iree-compile - -o /dev/null --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu \
  --iree-llvmcpu-target-cpu=generic --compile-to=executable-targets --mlir-print-ir-after-all --mlir-timing \
  < ../compare/softmax-matmul.mlir 2>&1 | xz -9e > dispatches.log.xz
