#!/usr/bin/env bash
# Rewrites gram.log.xz: a Triton matmul with its pattern traces, from the conversion to TritonGPU to AccelerateMatmul.
# It needs the compilers of `make compilers` on PATH.
set -eu
cd "$(dirname "$0")"
../../../sample_logs/inputs/triton.sh python gram |
  awk '/IR Dump Before ConvertTritonToTritonGPU/ { on = 1 }
       /IR Dump Before/ && ++after > 1 && seen { exit }
       /IR Dump Before TritonGPUAccelerateMatmul/ { seen = 1; after = 0 }
       on' |
  xz -9 > gram.log.xz
