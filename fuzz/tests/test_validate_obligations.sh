#!/usr/bin/env bash
# Each kind of obligation holds in llc's code, and breaks where that is edited.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs llc-22 jq
cd corpus/validate/shapes

# breaks EDIT "FUNCTION..." ARGS...: just those functions are unsound once sed has edited llc's code.
breaks() {
  local found
  EDIT=$1 "$wavefence" validate --llc ./edited.sh --json "${@:3}" >"$scratch/out" 2>"$scratch/err" || true
  found=$(jq -r '[.results[].functions[] | select(.verdict == "unsound").name] | unique | join(" ")' "$scratch/out")
  [[ $found == "$2" ]] || fail "'$1' breaks '$found' instead of '$2' in ${*:3}"
}
finds() { json_holds "[.findings[] | .obligation + \" \" + .signature] | index(\"$1\")"; }

# Unoptimized code spills its masks, and GlobalISel branches on scalars.
for flags in -O0 "-O0 -global-isel"; do
  breaks "" "" control.ll --mcpu gfx900,gfx942,gfx1100,gfx1200 --llc-args "$flags"
  json_holds '.sound == .functions and .vacuous == 4'
done
# llc 22 erases the wait of a release at the head of a loop (llvm-project#220357).
for flags in -O2 -global-isel; do
  breaks "" store_in_last_trip control.ll --mcpu gfx700,gfx1030,gfx1200 --llc-args $flags
  json_holds '.inconclusive == 0'
done

# llc folds a branch that repeats a test. No access is then said to have moved, or to be another's.
breaks "" "" dead-paths.ll --mcpu gfx1030,gfx1150+cumode,gfx1200
json_holds '.inconclusive > 0'
# A wait is still found in its arm when the branch around that has become a far jump.
far=(far-branch.ll --mcpu "gfx803,gfx942,gfx1200" --llc-args -amdgpu-s-branch-bits=5)
breaks "" "" "${far[@]}"
json_holds '.sound == .functions'
breaks '/^.LBB0_1/,/^.LBB0_2/{/s_wait/d}' wait_in_far_arm "${far[@]}"
# A load whose bits are all dropped is dead, and has not taken an earlier load's value.
breaks "" "" unused-bits.ll --mcpu gfx803,gfx1100
# A load that is sunk into one arm has not passed the release in the other.
breaks "" "" sunk-load.ll --mcpu gfx803,gfx90a+tgsplit,gfx942 --function other_arm_releases
json_holds '.sound == .functions'
# The release at the head of `last_trip`'s loop does lose its wait, but nothing has moved.
breaks "" last_trip sunk-load.ll --mcpu gfx90a
json_holds '[.findings[].signature] == ["wait:store"]'
breaks "" "" other-bytes.ll --mcpu gfx700,gfx942,gfx1030 --llc-args -enable-misched=0
exits 0 "$wavefence" validate waits.mir --llc llc-22

breaks /buffer_wbl2/d \
  "divergent_arms fence_on_one_path inlined_release lone_release release_after_call release_for_caller store_in_last_trip" \
  control.ll --mcpu gfx942 --llc-args -O0
json_holds '(.findings | length) == 1 and .findings[0].count == 7 and (.findings[0].padded | not)'
json_holds '[.findings[0].places[] | select(.padded).function] == ["lone_release"]'
breaks /buffer_inv/d "acquire_for_caller lone_acquire spin_until_error" control.ll --mcpu gfx942 --llc-args -O0
finds "acquire invalidate:load"
breaks /vscnt/d fence_on_one_path control.ll --mcpu gfx1100 --llc-args -O0 --function fence_on_one_path

breaks "" "" kinds.ll --mcpu gfx700,gfx90a,gfx942,gfx1030+cumode,gfx1100,gfx1200
json_holds '[.results[].functions[] | select(.verdict != "sound") | .name + " " + .reason] | unique ==
  ["hidden_store unknown instruction '"'v_wholly_new_op'"'"]'
breaks /vscnt/d "buffer_release exchange_in_memory flat_release volatile_pair" kinds.ll --mcpu gfx1100
breaks /gl0_inv/d exchange_in_memory kinds.ll --mcpu gfx1100
breaks /s_barrier/d "exchange_in_lds exchange_in_memory" kinds.ll --mcpu gfx1100
finds "barrier wrong-code:barrier"
breaks 's/ scope:SCOPE_SYS//' "counter volatile_pair" kinds.ll --mcpu gfx1200
finds "scope scope:atomic"
breaks 's/ glc//' poll kinds.ll --mcpu gfx1100
breaks s/global_atomic_add_u32/global_store_b32/ counter kinds.ll --mcpu gfx1100
breaks '/global_store_b32 v0, v2/d' volatile_pair kinds.ll --mcpu gfx1100
finds "volatile-number wrong-code:lost-write"
breaks '/s_waitcnt lgkmcnt/d' exchange_in_lds kinds.ll --mcpu gfx1100 --function exchange_in_lds
finds "release wait:lds"
finds "register-waits hazard:scalar"
exits 3 "$wavefence" validate kinds.ll --mcpu gfx90a+tgsplit --function exchange_in_memory
prints "cannot use a barrier under tgsplit"

breaks "" "" orderings.mir
json_holds '.sound == 4'
breaks '/s_waitcnt vmcnt.0/d' release orderings.mir
json_holds '.unsound == 2'
breaks "" "" unprintable.mir
json_holds '[.results[0].functions[].verdict] == ["inconclusive", "sound"]'
breaks /S_WAITCNT/d kept_wait unprintable.mir
finds "wait wait:lds"

# A newer llc leaves out the cache actions of these orderings, and keeps their waits.
breaks '/buffer_(wbl2|inv)/d' untagged availability.ll --mcpu gfx942
breaks '/buffer_(wbl2|inv)|vmcnt/d' "atomic_data atomic_reader untagged" availability.ll --mcpu gfx942

for count in 1 2; do
  COUNT=$count "$wavefence" validate marks.ll --mcpu gfx1250 --llc ./with-marks.sh --json >"$scratch/out" || true
  json_holds ".obligations.open == 0 and ([.findings[] | select(.obligation == \"wait\")] | length) == $count - 1"
done

# The IR of a litmus test shows llc 22's fault without the test.
cd ../..
while read -r test target obligation signature; do
  "$wavefence" lower "$test.litmus" --mcpu "$target" --llc llc-22 --emit ll >"$scratch/test.ll"
  exits 1 "$wavefence" validate "$scratch/test.ll" --mcpu "$target" --llc llc-22 --json
  finds "$obligation $signature"
done <<'END'
regressions/dma-passes-store gfx942 dma wrong-code:order
regressions/dma-lost-at-join gfx942 dma wait:dma
regressions/load-reused-across-acquire gfx942 acquire wrong-code:lost-load
regressions/load-hoisted-over-failed-cmpxchg gfx942 acquire wrong-code:order
regressions/load-sunk-past-release-fence gfx942 release wait:load
regressions/scalar-load-outlives-release gfx1200 release wait:scalar-load
regressions/volatile-rmw-made-a-load gfx942 scope wrong-code:lost-write
litmus/uniform-load-after-acquire gfx942 acquire invalidate:scalar-load
END
