#!/bin/bash
# `audit` reads all of the code, or says what it did not read.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq llc-22 llvm-mc-22 llvm-objdump-22 llvm-strip-22 ld.lld-22 clang-22
cp corpus/audit/*.[sS] "$scratch"
cd "$scratch"
target='.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"'
load='global_load_dword v1, v[2:3], off'
use='v_add_u32 v1, v1, v1'
# write FILE LINE...
write() { printf '%s\n' "${@:2}" >"$1"; }
assemble() { llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu="${2:-gfx90a}" -filetype=obj "$1.s" -o "$1.o"; }

# What an assembler expands keeps the lines of the user's files.
exits 1 "$wavefence" audit macro.s
prints "macro.s:11: error: v1 is read"
prints "macro.s:10: note: issued here"
exits 1 "$wavefence" audit if-zero.S
prints "if-zero.S:7: error"
exits 0 "$wavefence" audit --assembler-args -DWAIT - < <(sed 's/#if 0/#ifdef WAIT/' if-zero.S)
mkdir -p "a folder/deep"
cp include.s "a folder"
sed 's/$/\r/' more.s >"a folder/deep/more.s"
exits 1 "$wavefence" audit --json include.s
json_holds '.totals.functions == 2 and (.findings[0].consumer | .file == "more.s" and .line == 5)'
rm more.s
exits 2 "$wavefence" audit "a folder/include.s"
complains "a folder/include.s:2:"
exits 1 "$wavefence" audit "a folder/include.s" --assembler-args "-I 'a folder/deep'"
prints "a folder/deep/more.s:5: error"
write header.inc "$target" '.ifndef seen' 'seen = 1' '.include "header.inc"' .endif
write after.s '.include "header.inc"' '.IRP name, a, b' '\name:' "$load" "$use" s_endpgm .endr \
  c: "$load" 's_nop 0' d: "$use" s_endpgm
exits 1 "$wavefence" audit after.s
prints "after.s:12: error"
prints "3 functions, 10 instructions: 3 hazards"
write off.s "$target" '.if 0' a: "$load" "$use" s_endpgm .endif b: s_endpgm
exits 0 "$wavefence" audit off.s
write raw.s "$target" k: "$load" '.long 0x68020301' s_endpgm
exits 1 "$wavefence" audit raw.s
write table.s "$target" k: "$load" "$use" s_endpgm '.type t,@object' t: '.long 1, 2, 3' '.size t, 12'
exits 1 "$wavefence" audit table.s
prints "0 not checked"
write module.ll 'module asm ".text"' 'module asm ".irp name, a"' 'module asm "\5Cname:"' "module asm \"$load\"" \
  "module asm \"$use\"" 'module asm "s_endpgm"' 'module asm ".endr"'
exits 1 "$wavefence" audit module.ll --llc llc-22 --mcpu gfx90a
prints "module.ll(gfx90a.s):"
write wide.s .rept\ 1 k: 'v_cmp_eq_u32 vcc, v0, v0' 's_and_b64 vcc, vcc, exec' s_endpgm .endr
exits 0 "$wavefence" audit --mcpu gfx1030 wide.s
write comment.s "$target" k: '# if it is 0, stop' '# define nothing' s_endpgm
exits 0 env PATH=/absent "$wavefence" audit comment.s
exits 3 env PATH=/absent "$wavefence" audit macro-kernel.s
prints "need llvm-mc"

# Code with no symbol, or with two.
assemble two-kernels
ld.lld-22 -shared two-kernels.o -o two.co --version-script <(echo '{ global: good; local: *; };')
for object in two-kernels.o two.co; do
  llvm-strip-22 --strip-all $object
  exits 1 "$wavefence" audit $object
done
write twice.s '.type a,@function' a: s_endpgm '.size a, 8' '.type b,@function' b: start: "$load" "$use" s_endpgm
assemble twice
exits 1 "$wavefence" audit twice.o
prints "(in b,"
assemble two-labels-one-address gfx942
llvm-objdump-22 -d two-labels-one-address.o >listing.s
exits 0 "$wavefence" audit --mcpu gfx942 listing.s
exits 3 "$wavefence" audit --mcpu gfx942 - < <(grep -v s_endpgm listing.s)
write tail.s "$target" '.type k,@function' k: 's_branch k' other: "$load" "$use" s_endpgm
assemble tail
exits 3 "$wavefence" audit tail.s
exits 3 "$wavefence" audit tail.o
assemble cut-short
exits 3 "$wavefence" audit cut-short.o
prints "cut short"

# A far branch in either direction, as text and as an object.
far() {
  write far.s "$target" '.type k,@function' k: 's_branch start' back: "$1" "$use" s_endpgm start: "$load" \
    's_getpc_b64 s[8:9]' "s_add_i32 s10, back, $2" 's_cmp_ge_i32 s10, 0' 's_cbranch_scc1 ahead' \
    's_abs_i32 s10, s10' 's_sub_u32 s8, s8, s10' 's_subb_u32 s9, s9, 0' 's_setpc_b64 s[8:9]' \
    ahead: 's_add_u32 s8, s8, s10' 's_addc_u32 s9, 0, s9' 's_setpc_b64 s[8:9]'
  assemble far
  exits "$3" "$wavefence" audit far.s
  exits "$3" "$wavefence" audit far.o
}
far 's_nop 0' 4 1
far 's_waitcnt vmcnt(0)' 4 0
far 's_waitcnt vmcnt(0)' 8 3

# Words that llvm-objdump cannot decode: unused fields, and an unknown opcode.
word() {
  write word.s k: 'ds_load_b32 v200, v0' ".long $1" "$2" s_endpgm
  assemble word gfx1250
  exits "$3" "$wavefence" audit word.o
}
word '0xcc350000, 0x0003b1dc, 0xcc330098, 0x02022124' 's_nop 0' 0
word '0xcc350000, 0x0003b1c8, 0xcc330098, 0x02022124' 's_nop 0' 1
word '0xd7ff0001, 0x000000ff, 0xbfb00000' 'v_mov_b32 v1, v200' 1
word '0xd7ff0001, 0x000000ff, 0xbfb00000' 's_nop 0' 3
prints "0xd7ff0001"
