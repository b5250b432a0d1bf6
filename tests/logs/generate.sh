#!/usr/bin/env bash
# Rewrites the logs that the tests read. It needs Debian's mlir-14-tools, mlir-16-tools, mlir-22-tools and llvm-22,
# the compilers of `make compilers` on PATH, and in OLD_TRITON a Python that has triton==3.2.0.
set -uo pipefail
cd "$(dirname "$0")/inputs" || exit 1
samples=../../../sample_logs/inputs
after=--mlir-print-ir-after-all before=--mlir-print-ir-before-all serial=--mlir-disable-threading
tidy='builtin.module(func.func(canonicalize,cse),inline,func.func(cse,lower-affine),symbol-dce)'
lower='builtin.module(torchdynamo-export-to-torch-backend-pipeline,torch-backend-to-linalg-on-tensors-backend-pipeline)'

record() { "${@:2}" > /dev/null 2> "../$1.log"; }
pack() { xz -9f "../$1.log"; }

sed 's/func\.func/func/' calls.mlir | record 14-after mlir-opt-14 --print-ir-after-all $serial \
  --pass-pipeline='builtin.func(canonicalize,cse),inline,builtin.func(cse,lower-affine),symbol-dce'
record 16-after mlir-opt-16 calls.mlir --pass-pipeline="$tidy" $after $serial
opt=(mlir-opt-22 calls.mlir --pass-pipeline="$tidy")
record 22-after "${opt[@]}" $after $serial
record 22-before "${opt[@]}" $before $serial
record 22-both "${opt[@]}" $before $after $serial
record 22-threaded "${opt[@]}" $before $after
record 22-scope "${opt[@]}" $after $serial --mlir-print-ir-module-scope
record 22-changed "${opt[@]}" $before $after $serial --mlir-print-ir-after-change
record 22-located "${opt[@]}" $after $serial --mlir-print-debuginfo
record 22-generic "${opt[@]}" $after $serial --mlir-print-op-generic
record 22-users "${opt[@]}" $after $serial --mlir-print-value-users
record 22-timing "${opt[@]}" $after $serial --mlir-timing
record 22-timing-json "${opt[@]}" $after $serial --mlir-timing --mlir-output-format=json
"${opt[@]}" $after $serial > ../22-stdout.log 2>&1
rm -rf ../22-tree && "${opt[@]}" $before $after $serial --mlir-print-ir-tree-dir=../22-tree > /dev/null
record 22-split mlir-opt-22 chunks.mlir --split-input-file --pass-pipeline='builtin.module(func.func(canonicalize,cse))' $after
record 22-silent-failure mlir-opt-22 calls.mlir --pass-pipeline='builtin.module(func.func(cse,test-pass-failure))' $after $serial
record 22-region-error mlir-opt-22 unknown.mlir --allow-unregistered-dialect --cse --one-shot-bufferize $before $after
crash=(mlir-opt-22 chunks.mlir --split-input-file --pass-pipeline='builtin.module(func.func(cse,test-pass-crash))')
record 22-crash "${crash[@]}" $after
record 22-crash-before "${crash[@]}" $before
sed -i -E 's|\(/[^()]*/([^/()]*)\)|(\1)|' ../22-crash*.log

record opt-after opt-22 -O1 sum.ll -print-after-all
record opt-both opt-22 -O1 sum.ll -print-before-all -print-after-all
record opt-changed opt-22 -O1 sum.ll -print-changed
record opt-diff opt-22 -O1 sum.ll -print-changed=diff
record llc-after llc-22 sum.ll -o /dev/null -print-after-all
for name in opt-after opt-both llc-after; do pack $name; done

iree=(iree-compile scale.mlir -o /dev/null --iree-hal-target-device=local --iree-llvmcpu-target-cpu=generic
  --iree-hal-local-target-device-backends=llvm-cpu)
record iree-both "${iree[@]}" $before $after $serial && pack iree-both

record iree-statistics iree-opt calls.mlir --cse --symbol-dce $after --mlir-pass-statistics

cd "$samples" || exit 1
logs=../../tests/logs
torch-mlir-opt forward.mlir --pass-pipeline="$lower" $before $after --mlir-print-debuginfo -o /dev/null 2>&1 |
  xz -9 > $logs/torch-located.log.xz
torch-mlir-opt forward.mlir --torch-decompose-complex-ops --cse $after $serial --mlir-pass-statistics -o /dev/null \
  --log-actions-to=$logs/torch-actions.actions 2> $logs/torch-actions.log
torch-mlir-opt failed.mlir --pass-pipeline="$lower" $after --mlir-print-ir-after-change -o /dev/null 2> $logs/torch-changed.log
./triton.sh "$OLD_TRITON" clamp | xz -9 > $logs/triton-3.2.log.xz
