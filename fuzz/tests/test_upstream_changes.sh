#!/bin/bash
# Changes that upstream debated, written as designs: each gets its verdict.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq
examples=corpus/designs/examples

# compares CODE DESIGN BASELINE TARGET [OPTION...]
compares() {
  exits "$1" "$wavefence" verify "$2" --baseline "$3" --mcpu "$4" --runs 800 --json "${@:5}"
  json_holds '.idle_rules == []'
}
# fixes EXAMPLE TARGET TEST: it mends that corpus test of llvm-22's, and breaks nothing.
fixes() {
  compares 0 "$examples/$1.yaml" llvm-22 "$2" --regressions --runs 1
  json_holds ".corpus_tests_in_list.fixed | index(\"$3\")"
}

fixes count-wbl2 gfx942 writeback-not-awaited
fixes soft-waits-at-fixed-point gfx900 release-in-loop
fixes no-scalar-after-acquire gfx942 uniform-load-after-acquire
fixes gfx1250-cache-waits gfx1250 message-passing

# Neither rival of the wait at a release mends a hand-over through a flag.
for rival in barrier-drains-in-cu-mode barrier-vm-vsrc; do
  compares 1 "$examples/$rival.yaml" "$examples/cu-release-no-wait.yaml" gfx1030+cumode
  json_holds '.newly_unsound == [] and any(.shared[]; .cause | test("relay"))'
done
compares 0 sound "$examples/gfx12-barrier-drain.yaml" gfx1200
json_holds '.waits_less != [] and .waits_more == []'
compares 0 "$examples/count-buffer-inv.yaml" sound gfx942
compares 0 "$examples/pad-vmcnt.yaml" sound gfx942 --runs 3000
compares 1 "$examples/xcnt-rmw-only.yaml" sound gfx1250

compares 0 keep-soft-waits-in-loops sound gfx942
json_holds '.waits_more != [] and .waits_less == []'

for target in gfx950 gfx1250; do
  compares 0 asyncmark sound "$target"
done
compares 1 asyncmark-skips-empty-mark asyncmark gfx950
json_holds '.corpus_tests_in_list.newly_unsound == ["empty-mark"]'

compares 0 av-none sound gfx942
json_holds 'any(.waits_less[]; .cause | startswith("buffer_wbl2"))'

# An unordered access has no cache bits, so a tagged flag promises it nothing.
sed 's/ av agent / unordered agent /' corpus/designs/probes/tagged-flag.litmus >"$scratch/unordered.litmus"
exits 0 "$wavefence" check "$scratch/unordered.litmus" --design av-none --mcpu gfx942

compares 1 single-wave-demotion sound gfx942
json_holds 'all(.findings[]; .litmus | test("dma "))'
compares 0 single-wave-demotion-without-dma sound gfx942 --runs 3000
json_holds '.waits_less != []'

compares 0 no-invalidate-wait-at-return sound gfx1200
json_holds '.waits_less != [] and .waits_more == []'

compares 0 xcnt-once-per-rmw-run sound gfx1250
json_holds '.waits_less != [] and .waits_more == []'

printf 'AMDGPU run\n{ global x; }\nP0 @ agent 0, wg 0 { %s buffer(x), 1; %s x, 2 }\n' \
  'atomicrmw add monotonic agent'{,} >"$scratch/run.litmus"
exits 0 "$wavefence" check "$scratch/run.litmus" --design xcnt-once-per-rmw-run --mcpu gfx1250

compares 0 "$examples/expert-scheduling.yaml" sound gfx1200
exits 0 "$wavefence" verify "$examples/lds-then-dma-fence.yaml" --baseline sound --mcpu gfx942 \
  --assume dma-after-lds=any-release --runs 7000 --json
json_holds '.fixed != []'

# Each is unsound once it goes a step further.
# overreaches BASE TARGET YAML
overreaches() {
  printf 'format: 1\nextends: %s\n%s\n' "$1" "$3" >"$scratch/further.yaml"
  exits 1 "$wavefence" verify "$scratch/further.yaml" --mcpu "$2" --runs 300 --fail-fast
}
overreaches av-none gfx942 'legalizer: {av-none: {overrides: ["*-writeback", "release-wait-*"]}}'
overreaches av-none gfx942 'remove: release-wait-transitive'
prints 'tagged-relay'
overreaches no-invalidate-wait-at-return gfx1200 \
  'waitcnt: {rules: {return-leaves-invalidate: {leaves: invalidate load}}}'
overreaches xcnt-once-per-rmw-run gfx1250 \
  'legalizer: {rmw-in-a-run: {when: {operation: atomicrmw}}}'
for rule in alu-results memory-sources; do
  overreaches "$PWD/$examples/expert-scheduling.yaml" gfx1200 "remove: $rule"
done
