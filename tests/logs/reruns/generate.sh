#!/bin/sh
# Rewrites the logs of sums.mlir, and the reproducer that a failing pipeline leaves.
cd "$(dirname "$0")" || exit
passes='builtin.module(symbol-dce,func.func(canonicalize,cse,affine-loop-fusion,lower-affine))'
mlir-opt-22 sums.mlir "--pass-pipeline=$passes" --mlir-disable-threading --mlir-print-ir-after-all \
    -o /dev/null 2> sums.log
mlir-opt-22 sums.mlir '--pass-pipeline=builtin.module(canonicalize,func.func(lower-affine),transform-interpreter)' \
    --mlir-pass-pipeline-crash-reproducer=failed-pipeline.mlir -o /dev/null 2> /dev/null
