#!/usr/bin/env bash
# Rewrites the sample logs. The compilers must be on PATH: `make samples` sees to that.
set -euo pipefail
cd "$(dirname "$0")/inputs"
lower='--pass-pipeline=builtin.module(torchdynamo-export-to-torch-backend-pipeline,torch-backend-to-linalg-on-tensors-backend-pipeline)'

torch-mlir-opt forward.mlir "$lower" --mlir-print-ir-after-all -o /dev/null 2> ../forward.log
if torch-mlir-opt failed.mlir "$lower" --mlir-print-ir-after-all -o /dev/null 2> ../failed.log; then
  echo "failed.mlir no longer fails" >&2
  exit 1
fi
PYTHONPATH=../.. python -c 'from benchmarks.models import transformer; print(transformer(layers=6))' |
  torch-mlir-opt "$lower" --mlir-print-ir-after-all -o /dev/null 2>&1 | xz -9 > ../layers.log.xz
./triton.sh python clamp | xz -9 > ../traces.log.xz
