#!/bin/bash
# `audit` on assembly: the known faults, the formats, and files as people have them.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq iconv
cases=corpus/waits

while read -r name line kind; do
  exits 1 "$wavefence" audit --strict "$cases/$name.bad.s"
  prints "$cases/$name.bad.s:$line: error:"
  prints "[$kind]"
  exits 0 "$wavefence" audit --strict "$cases/$name.good.s"
done <<'ROWS'
dma_gfx10_wrong_counter 11 lds-after-dma
dma_phantom_lgkm 17 read-after-write
gfx115_point_sample_waw 13 write-after-write
gfx11_d16_other_half 10 write-after-write
gfx12_isfirst_scc 10 read-after-write
gfx12_load_waw 14 write-after-write
gfx12_msaa_wrong_counter 11 read-after-write
ROWS

# A possible hazard is a warning without --strict.
exits 0 "$wavefence" audit $cases/dma_gfx10_wrong_counter.bad.s
prints ":11: warning: possible:"

bad=$cases/dma_phantom_lgkm.bad.s
exits 1 "$wavefence" audit --json $bad
json_holds '.findings == [.findings[0]] and .totals.functions == 1'
json_holds '.findings[0] | .producer.line == 8 and .consumer.line == 17 and
  .resource == "v0" and .repair == "s_waitcnt lgkmcnt(0)"'
exits 1 "$wavefence" audit --sarif $bad
json_holds '.runs[0].results[0] | .level == "error" and
  .locations[0].physicalLocation.region.startLine == 17 and
  (.codeFlows[0].threadFlows[0].locations | length) == 2'

# The same file, as other editors save it.
sed 's/$/\r/' $bad >"$scratch/crlf.s"
iconv -t UTF-16 $bad >"$scratch/wide é.s"
{ printf '\357\273\277'; sed 's/\t/\xc2\xa0/' $bad; } >"$scratch/pasted.s"
sed '/^\t[a-z]/ s/.*/\U&/' $bad >"$scratch/upper.s"
for file in crlf "wide é" pasted upper; do
  exits 1 "$wavefence" audit "$scratch/$file.s"
  prints "$file.s:17: error: v0 is read"
done
exits 1 "$wavefence" audit - < <(cat $bad)

# Totals are exact, and lines stay right, in a file that is read in pieces.
awk 'BEGIN { for (i = 0; i < 20000; i++)
  printf "f%d:\n global_load_dword v1, v[2:3], off\n v_mov_b32 v0, v1\n s_endpgm\n", i }' \
  >"$scratch/many.s"
exits 1 "$wavefence" audit --mcpu gfx900 "$scratch/many.s"
prints "20000 functions, 60000 instructions: 20000 hazards"
prints "many.s:79999: error:"

# A callee comes before the descriptor that says that there is no LDS.
cat >"$scratch/split.s" <<'CODE'
.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
f: s_waitcnt 0
   flat_load_dword v0, v[0:1]
   s_waitcnt vmcnt(0)
   s_setpc_b64 s[30:31]
k: s_endpgm
.amdhsa_kernel k
  .amdhsa_tg_split 1
.end_amdhsa_kernel
CODE
exits 0 "$wavefence" audit "$scratch/split.s"

# No wait repairs this one, so none is offered.
printf 'k:\n s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)\n v_mov_b32 v0, v1\n' >"$scratch/freed.s"
exits 1 "$wavefence" audit --json --mcpu gfx1100 "$scratch/freed.s"
json_holds '.findings[0] | .kind == "use-after-dealloc" and .repair == ""'

# Every LDS instruction is counted, though it does nothing.
printf 'k:\n ds_read_b32 v0, v1\n ds_nop\n s_waitcnt lgkmcnt(1)\n v_mov_b32 v1, v0\n s_endpgm\n' >"$scratch/nop.s"
exits 0 "$wavefence" audit --mcpu gfx900 "$scratch/nop.s"

printf 'k:\n v_invented_b32 v0\n' >"$scratch/odd.s"
exits 3 "$wavefence" audit --mcpu gfx900 "$scratch/odd.s"
prints "odd.s:2: warning: not checked: unknown instruction 'v_invented_b32'"
exits 2 "$wavefence" audit "$scratch/odd.s"
complains "--mcpu"
: >"$scratch/empty.s"
exits 2 "$wavefence" audit "$scratch/empty.s"
complains "no AMDGPU code"
exits 2 "$wavefence" audit "$scratch"
head -c 2000000 /dev/zero | tr '\0' x >"$scratch/long.s"
exits 2 "$wavefence" audit "$scratch/long.s"
complains "long.s:1: error: this line is over the limit of 1 MB"
exits 2 "$wavefence" audit $cases/dma_phantom_lgkm.ll
complains "--llc"
complains "wavefence validate"
for ending in bc mir HIP cl; do
  echo 'kernel void k() {}' >"$scratch/source.$ending"
  exits 2 "$wavefence" audit "$scratch/source.$ending"
  complains "wavefence validate"
done
exits 0 "$wavefence" audit $cases/gfx12_load_waw.good.s
prints "fences were not judged"

# One bad file does not stop the rest, and a finding outranks it.
exits 1 "$wavefence" audit "$scratch/absent.s" $bad
complains "absent.s"
