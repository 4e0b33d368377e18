#!/bin/bash
# Code that llc emits for arrays and rare updates, which the oracles must follow.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs llc-22
targets=gfx803,gfx942,gfx1100,gfx1200,gfx1250

# one_thread NAME STATEMENT...
one_thread() {
  printf '%s\n' "AMDGPU $1" '{ global a[4]; }' 'P0 @ agent 0, wg 0 {' "${@:2}" '}' >"$scratch/$1.litmus"
}

# The offset into a symbol is part of its relocation's addend.
one_thread addend 'store uniform(a[1]), 1' 'r0 = load monotonic wavefront a[1]'
exits 0 "$wavefence" check "$scratch/addend.litmus" --llc llc-22 --mcpu $targets
exits 0 "$wavefence" lower "$scratch/addend.litmus" --llc llc-22 --mcpu gfx1100
sed 's/@lo+8/@lo+4/; s/@hi+16/@hi+12/' "$scratch/out" >"$scratch/first-word.s"
exits 1 "$wavefence" check "$scratch/addend.litmus" --asm "$scratch/first-word.s" --mcpu gfx1100

one_thread clamp 'store a[0], 3' 'r0 = atomicrmw usub_sat monotonic wavefront a[0], 2' \
  'r1 = atomicrmw usub_sat monotonic wavefront a[0], 2'
exits 0 "$wavefence" check "$scratch/clamp.litmus" --llc llc-22 --mcpu gfx803,gfx942,gfx1010

# The atomic optimizer loops over the lanes to add up their values.
one_thread optimized 'r0 = load a[1]' 'r1 = atomicrmw add monotonic agent uniform(a[0]), r0'
exits 0 "$wavefence" check "$scratch/optimized.litmus" --llc llc-22 --llc-args -global-isel --mcpu gfx942,gfx1100
