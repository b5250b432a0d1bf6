#!/usr/bin/env bash
# Rewrites these logs: single passes out of those that `make bench ONLY=origins` scores.
# It needs mlir-opt-22, and the project's Python and the compilers of `make compilers` on PATH.
set -euo pipefail
logs=$(cd "$(dirname "$0")" && pwd)
recorded=$(mktemp -d)
trap 'rm -r "$recorded"' EXIT
cd "$logs/../../.."

# keep MODEL TARGET PASS...
keep() {
  python -m benchmarks.origins.record "$recorded" "$1:$2"
  for pass in "${@:3}"; do
    xz -9 < "$recorded/$1:$2/$pass.log" > "$logs/$1-$2-$pass.log.xz"
  done
}

keep classifier arm IREEComprehensiveBufferize
keep classifier mi300 ConvertToROCDL
keep depthwise upstream tosa-tosa-to-linalg-named
keep dynamic_matmul mi200 Conversion ConvertToROCDL
keep dynamic_softmax mi300 ConvertTorchToLinalg
keep dynamic_softmax upstream gpu-convert-linalg-to-parallel-loops gpu-convert-scf-to-cf vectors-lower-affine
keep dynamic_softmax x86 ConvertToLLVM
keep embedding cuda ConvertToNVVM
keep embedding zen LLVMCPUVectorTransposeLowering
keep flip gfx942 to_llvmir
keep flip sm80 to_llvmir
keep gram gfx942 to_llvmir
keep loop vulkan ConvertToHAL
keep residual zen LLVMCPUVectorShapeCastLowering
keep root_mean_square upstream torch-to-stablehlo
keep root_mean_square vulkan ConvertToStream
keep rotate gfx1100 to_llvmir
keep running_sum mi300 ConvertToROCDL OptimizeIntArithmetic
keep scan gfx942 to_llvmir
keep sorted mi200 LowerIREEGPUOps
keep upsample upstream vectors-affine-super-vectorize
keep variance rdna ConvertToROCDL
keep variance upstream torch-to-tosa
