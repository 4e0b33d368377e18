#!/bin/bash
# `lower`, with the engine and with each llc that is installed.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
test=corpus/litmus/message-passing.litmus

exits 0 "$wavefence" lower $test --mcpu gfx1030
cp "$scratch/out" "$scratch/engine.s"
exits 0 "$wavefence" check $test --asm "$scratch/engine.s"
exits 0 "$wavefence" lower corpus/litmus/dma-then-barrier.litmus --emit pseudo
prints s_barrier
exits 0 "$wavefence" lower $test --emit ll
prints 'store atomic i32 1, ptr addrspace(1) %flag.ptr syncscope("agent") release'
exits 2 "$wavefence" lower $test --emit psuedo
complains "did you mean 'pseudo'"
exits 2 "$wavefence" lower $test --design sound --llc llc-22
exits 2 "$wavefence" lower corpus/litmus/dma-then-barrier.litmus --mcpu gfx1100
complains 'gfx1100 has no synchronous LDS DMA'
exits 0 "$wavefence" lower corpus/litmus/dma-then-barrier.litmus --mcpu gfx1100,gfx900
prints s_barrier

needs llc-22 jq
exits 0 "$wavefence" lower $test --mcpu gfx900,gfx1200 --json
json_holds '.lowerings[1] | .mcpu == "gfx1200" and (.text | test("global_inv"))'
exits 0 "$wavefence" lower $test --llc llc-22 --mcpu gfx1030+cumode
cp "$scratch/out" "$scratch/llc.s"
exits 0 "$wavefence" check $test --asm "$scratch/llc.s" --mcpu gfx1030+cumode
exits 0 "$wavefence" lower $test --llc llc-22 --emit pseudo
prints S_WAITCNT_soft
exits 2 "$wavefence" lower $test --llc llc-22 --llc-args -no-such-flag
complains "Unknown command line argument '-no-such-flag'"

# Every statement in every form, in each dialect. No other thread exists, so a
# verdict of sound says that the code computes what the source does.
cat >"$scratch/body" <<'END'
{ global a = 1, b = 2, c, d = 4; local s, t; }
P0 @ agent 0, wg 0 {
  store seq_cst one-as flat(s), 5
  store nontemporal t, 6
  r0 = load volatile a
  r1 = load flat(b)
  r2 = atomicrmw umax acq_rel workgroup-one-as uniform(t), 3
  repeat 2 {
    if r0 = 1 { r3 = cmpxchg acq_rel acquire agent c, 0, trip } else { use r1 }
    if choice { r4 = sample d } else { r4 = bvh d }
    fence release workgroup as(local)
    barrier
  }
  r5 = load s
  r6 = load uniform(b)
}
END
for llc in llc-{14..22}; do
  command -v "$llc" >/dev/null || continue
  for form in call alias-scopes,unpinned addrspacecast,symbols; do
    printf 'AMDGPU every\nwith form=%s\n' $form | cat - "$scratch/body" >"$scratch/$form.litmus"
  done
  exits 0 "$wavefence" check "$scratch"/*.litmus --llc "$llc" --mcpu gfx1030
done
