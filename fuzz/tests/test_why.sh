#!/bin/bash
# `why`: each kind of answer, in each format.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq

test=corpus/litmus/message-passing.litmus
about() { echo "[.results[0].instructions[] | select(.instruction == \"$1\")]"; }

exits 0 "$wavefence" why "$test" --mcpu gfx942
prints "buffer_wbl2 sc1"
prints "still dirty in L2"
prints "nothing was checked on a GPU"
exits 0 "$wavefence" why "$test" --mcpu gfx942 --json
json_holds '.format == 1 and ([.results[0].instructions[].answer] | unique == ["needed"])'
json_holds "$(about 'buffer_inv sc1')"'[0].without | (.outcome | contains("1:r1=0")) and (.story | length > 0)'
exits 0 "$wavefence" why "$test" --mcpu gfx942 --format markdown
prints "| \`buffer_inv sc1\` | needed |"
prints "<details>"

# Stronger than it need be: a wider invalidate, a counter too many, a count too
# low, and a write-back twice.
cat >"$scratch/strong.s" <<'END'
P0:
  s_load_dwordx4 s[4:7], s[0:1], 0
  v_mov_b32 v1, 1
  s_waitcnt lgkmcnt(0)
  global_store_dword v0, v1, s[4:5]
  buffer_wbl2 sc1
  buffer_wbl2 sc0 sc1
  global_load_dword v2, v0, s[4:5]
  s_waitcnt vmcnt(0) lgkmcnt(0)
  global_store_dword v0, v1, s[6:7] sc1
  s_endpgm
P1:
  s_load_dwordx4 s[4:7], s[0:1], 0
  s_waitcnt lgkmcnt(0)
  global_load_dword v1, v0, s[4:5] sc1
  s_waitcnt vmcnt(0)
  buffer_inv sc0 sc1
  global_load_dword v2, v0, s[6:7]
  s_waitcnt vmcnt(0)
  ; out r0 v1
  ; out r1 v2
  s_endpgm
.amdhsa_kernel P0
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel
.amdhsa_kernel P1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel
END
exits 0 "$wavefence" why "$test" --asm "$scratch/strong.s" --mcpu gfx942 --json
json_holds "$(about 'buffer_inv sc0 sc1')"'[0] | .weakest == "buffer_inv sc1" and .line == 17'
json_holds "$(about 's_waitcnt vmcnt(0) lgkmcnt(0)')"'[0].weakest == "s_waitcnt vmcnt(2)"'
json_holds "$(about 'buffer_wbl2 sc1')"'[0] | .answer == "not-needed" and .covered_by == "P0.3"'
exits 0 "$wavefence" why "$test" --asm "$scratch/strong.s" --mcpu gfx942 --brief
prints "Enough here: buffer_inv sc1"
prints "they cannot both go"

# Unsound code is explained with its repair, and unknown code is not explained.
grep -v buffer_inv "$scratch/strong.s" >"$scratch/weak.s"
exits 1 "$wavefence" why "$test" --asm "$scratch/weak.s" --mcpu gfx942 --json
json_holds "$(about 'buffer_inv sc1')"'[0] | .missing and .answer == "needed"'
sed 's/v_mov_b32 v1, 1/v_made_up v1/' "$scratch/strong.s" >"$scratch/unknown.s"
exits 3 "$wavefence" why "$test" --asm "$scratch/unknown.s" --mcpu gfx942
prints "v_made_up"

# A wait that the model has no meaning for is never called needless.
echo 'AMDGPU drain { global x; } P0 @ agent 0, wg 0 { store x, 1; barrier }' >"$scratch/drain.litmus"
exits 0 "$wavefence" why "$scratch/drain.litmus" --mcpu gfx900
prints "cannot leave to handle"
exits 3 "$wavefence" why corpus/litmus/message-passing.litmus --mcpu gfx900+precise-memory --json
json_holds '.results[0].instructions | any(.answer == "inconclusive") and all(.answer != "not-needed")'
"$wavefence" lower "$scratch/drain.litmus" --mcpu gfx700 |
  sed 's/s_endpgm/s_mov_b64 vcc, 0\ns_waitcnt lgkmcnt(0)\ns_cbranch_vccz .Lend\n.Lend:\ns_endpgm/' >"$scratch/vccz.s"
exits 3 "$wavefence" why "$scratch/drain.litmus" --asm "$scratch/vccz.s"
prints "corrupt"

exits 2 "$wavefence" why
exits 2 "$wavefence" why "$scratch/absent.litmus"
exits 2 "$wavefence" why "$test" --format markdwon
complains "did you mean 'markdown'"
exits 2 "$wavefence" why corpus/litmus/dma-then-barrier.litmus --mcpu gfx1100
complains "no target that was named can run it"
