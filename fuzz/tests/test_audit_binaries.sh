#!/bin/bash
# `audit` on what LLVM's tools make: IR, listings, code objects and containers.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq llc-22 llvm-mc-22 llvm-objdump-22 llvm-ar-22 ld.lld-22
cases=corpus/waits

exits 1 "$wavefence" audit $cases/dma_phantom_lgkm.ll --llc llc-22
prints "dma_phantom_lgkm.ll(gfx90a.s):17: error:"
exits 0 "$wavefence" audit $cases/gfx12_load_waw.ll --llc llc-22 --mcpu gfx900,gfx1201
prints "total: 2 functions"

for kind in bad good; do
  llvm-mc-22 -triple=amdgcn-amd-amdpal -mcpu=gfx1200 -filetype=obj \
    $cases/gfx12_load_waw.$kind.s -o "$scratch/$kind.o"
done
ld.lld-22 -shared "$scratch/bad.o" -o "$scratch/bad.co"
exits 0 "$wavefence" audit "$scratch/good.o"
exits 1 "$wavefence" audit "$scratch/bad.o"
prints "bad.o:0x24: error: v4 is overwritten"
exits 1 "$wavefence" audit --json "$scratch/bad.co"
json_holds '.findings[0] | .target == "gfx1200" and .consumer.address > 36'
exits 2 "$wavefence" audit --mcpu gfx900 "$scratch/bad.co"
complains "only for gfx1200"

for flag in --disassemble --symbolize-operands; do
  llvm-objdump-22 -d $flag "$scratch/bad.co" >"$scratch/listing.s"
  exits 1 "$wavefence" audit --mcpu gfx1200 "$scratch/listing.s"
done

llvm-ar-22 rc "$scratch/both.a" "$scratch/good.o" "$scratch/bad.o"
exits 1 "$wavefence" audit "$scratch/both.a"
prints "both.a(2.gfx1200):0x24: error:"

head -c 600 "$scratch/bad.co" >"$scratch/cut.co"
exits 2 "$wavefence" audit "$scratch/cut.co"
complains "cut short"
exits 2 "$wavefence" audit "$(type -P true)"
complains "no AMDGPU code"
exits 3 "$wavefence" audit --objdump false "$scratch/good.o"
exits 3 "$wavefence" audit --objdump true "$scratch/good.o"
exits 2 "$wavefence" audit --objdump "$scratch/absent" "$scratch/good.o"

if command -v clang-offload-bundler-22 >/dev/null; then
  for flags in "" --compress; do
    clang-offload-bundler-22 --type=o $flags --output="$scratch/bundle" \
      --targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx1200 \
      --input=/dev/null --input="$scratch/bad.co"
    exits 1 "$wavefence" audit "$scratch/bundle"
    prints "bundle(1.gfx1200):0x"
  done
  head -c 200 "$scratch/bundle" >"$scratch/cut.bundle"
  exits 3 "$wavefence" audit "$scratch/cut.bundle"
  prints "cut short"
fi

# Correct code raises no alarm, with near branches or far ones, as text or as
# an object.
if command -v clang-22 >/dev/null; then
  clang-22 -O3 -S -emit-llvm -nogpulib --target=amdgcn-amd-amdhsa -cl-std=CL2.0 \
    -mllvm -amdgpu-internalize-symbols -mcpu=gfx1250 $cases/kernels.cl -o "$scratch/k.ll"
  llc-22 -mcpu=gfx1250 -amdgpu-s-branch-bits=7 "$scratch/k.ll" -o "$scratch/k.s"
  llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx1250 -filetype=obj "$scratch/k.s" -o "$scratch/k.o"
  exits 0 "$wavefence" audit --strict "$scratch/k.s" "$scratch/k.o"
  prints "24 functions"
fi

library=/usr/lib/x86_64-linux-gnu/librocrand.so.1
if [[ -f $library ]]; then
  exits 0 "$wavefence" audit --strict --json --mcpu gfx803,gfx1030 $library
  json_holds '(.targets | length) == 2 and .totals.functions > 100'
fi
