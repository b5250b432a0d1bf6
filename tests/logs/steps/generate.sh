#!/bin/sh
# Rewrites the logs in this folder. Needs opt-22 and llc-22.
set -eu
cd "$(dirname "$0")"

passes='no-op-module,function(loop(loop-deletion),instsimplify),cgscc(no-op-cgscc),no-op-module'
opt-22 -disable-output -passes="$passes" -print-before-all -print-after-all loops.ll 2> deleted-both.log
opt-22 -disable-output -passes="$passes" -print-before-all loops.ll 2> deleted-before.log
opt-22 -disable-output -passes="$passes" -print-after-all loops.ll 2> deleted-after.log
opt-22 -disable-output -passes='function(loop(loop-deletion),simplifycfg)' -print-changed loops.ll 2> deleted-changed.log

shown='verify,finalize-isel,livedebugvalues,machine-outliner,cfi-fixup'
llc-22 -mtriple=aarch64 -enable-machine-outliner -print-after="$shown" loops.ll -o /dev/null 2> outliner.log
