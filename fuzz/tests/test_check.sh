#!/usr/bin/env bash
# check: its exit codes, several files and targets, --asm, --json and --out.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq
sound=corpus/litmus/message-passing.litmus
faulty=corpus/litmus/writeback-not-awaited.litmus
dma=corpus/litmus/dma-then-barrier.litmus
echo "AMDGPU broken { global x; } P0 @ agent 0, wg 0 { stor x, 1 }" >"$scratch/broken.litmus"
printf 'AMDGPU idle\n{ global x; }\nP0 @ agent 0, wg 0 {\n  r0 = load x\n}\nP1 @ agent 0, wg 1 {\n  store x, 1\n}\n' >"$scratch/racy.litmus"

# With no --mcpu, every family is judged.
exits 0 "$wavefence" check $sound --json
json_holds '.format == 1 and .sound >= 11 and .sound == (.results | length)'
exits 0 "$wavefence" check "$scratch/racy.litmus" --mcpu gfx942
prints "sound (vacuous"

exits 1 "$wavefence" check $faulty --design llvm-22 --mcpu gfx942
for part in "AMDGPU writeback-not-awaited" "<-- here" "+   s_waitcnt vmcnt(0)" \
  "nothing was checked on a GPU" "wavefence check $faulty --mcpu gfx942 --design llvm-22"; do
  prints "$part"
done

prints "held: 3 meaning, 3 bounds"
prints "broken outcomes: every outcome is one that the source allows"

# The verdict lists its obligations, and a pass names what it assumes.
exits 0 "$wavefence" check $sound --mcpu gfx942 --obligations
prints "assuming: "
prints "held visibility: P1's"
exits 0 "$wavefence" check $sound --mcpu gfx942 --json
json_holds '.results[0] | (.obligations | all(.state == "held") and any(.kind == "visibility" and (.lines | length) == 2))
  and (.rests_on | index("writeback-covers-stores"))'

# A bad file stops nothing, and a finding outranks it.
exits 2 "$wavefence" check "$scratch/broken.litmus" "$scratch/absent" $sound --mcpu gfx942
complains "broken.litmus:1:"
complains "absent"
prints "gfx942: sound"
exits 1 "$wavefence" check "$scratch/broken.litmus" $faulty --design llvm-22 --mcpu gfx942 --json
json_holds '.unsound == 1 and (.errors | length) == 1 and (.results[0].findings | length) == 1'

exits 0 "$wavefence" check $dma --mcpu gfx90a,gfx1100
prints "gfx1100: skipped"
prints "1 skipped"
exits 2 "$wavefence" check $dma --mcpu gfx1100,gfx1200
complains "no target that was named can run it"

# --asm takes its target from the file.
"$wavefence" lower $sound --mcpu gfx942 >"$scratch/code.s"
exits 0 "$wavefence" check $sound --asm "$scratch/code.s"
prints "gfx942: sound"
sed /buffer_inv/d "$scratch/code.s" >"$scratch/stale.s"
exits 1 "$wavefence" check $sound --asm "$scratch/stale.s"
prints "+   buffer_inv"
sed 's/buffer_inv/buffer_unheard_of/' "$scratch/code.s" >"$scratch/unknown.s"
exits 3 "$wavefence" check $sound --asm "$scratch/unknown.s"
prints inconclusive
prints "open meaning: P1's"
sed 's/P1/Q1/' "$scratch/code.s" >"$scratch/renamed.s"
exits 2 "$wavefence" check $sound --asm "$scratch/renamed.s"
complains "no kernel P1"
exits 2 "$wavefence" check $sound --asm "$scratch/code.s" --design sound
exits 2 "$wavefence" check $sound --llc-args -O0
exits 2 "$wavefence" check

# Two findings of one name get a folder each.
exits 1 "$wavefence" check $faulty $faulty --design llvm-22 --mcpu gfx942 --out "$scratch/out dir"
folders=("$scratch/out dir"/findings/*)
((${#folders[@]} == 2)) || fail "expected two folders: ${folders[*]}"
exits 2 "$wavefence" check $sound --out /dev/null/out
complains /dev/null/out
