#!/usr/bin/env bash
# usage: triton.sh PYTHON KERNEL. Prints the log of a Triton compile, with its pattern traces.
set -euo pipefail
cd "$(dirname "$0")"
cache=$(mktemp -d)
trap 'rm -r "$cache"' EXIT
TRITON_CACHE_DIR=$cache TRITON_DEFAULT_FP_FUSION=1 MLIR_ENABLE_DUMP=1 \
  TRITON_LLVM_DEBUG_ONLY=greedy-rewriter,dialect-conversion,pattern-application \
  "$1" kernels.py "$2" 2>&1 | sed "s|$PWD/||g"
