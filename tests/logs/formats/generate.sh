#!/bin/sh
# Rewrites the logs in this folder. Needs opt-22 and llc-22.
set -eu
cd "$(dirname "$0")"
input=../inputs/sum.ll
loops='-passes=function(loop(loop-rotate,indvars),instcombine)'

opt-22 "$loops" -disable-output -print-before-all -print-after-all -print-loop-func-scope < $input 2> loop-func-scope.log
opt-22 '-passes=function(instcombine,dce,instcombine)' -disable-output -print-after-all -time-passes < $input 2> opt-times.log
opt-22 '-passes=function(loop(loop-deletion),instcombine)' -disable-output -print-changed < dead-loop.ll 2> lost-dump.log
llc() { llc-22 -mtriple=x86_64-linux-gnu -o /dev/null "$@" < $input 2>&1; }
llc -print-changed=diff | xz > llc-diff.log.xz
llc -print-changed | xz > llc-changed.log.xz
llc -print-after-all -print-module-scope -time-passes | xz > llc-module-scope.log.xz
