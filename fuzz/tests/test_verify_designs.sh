#!/bin/bash
# verify on designs: the verdict of each shipped proposal, a pseudo-instruction
# unlike them, and the command's own interface.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq

# verifies CODE PROPOSAL TARGET [OPTION...] goes through the early stages.
verifies() {
  exits "$1" "$wavefence" verify "corpus/proposals/$2.yaml" --mcpu "$3" \
    --runs 5500 --json "${@:4}"
}
# in_corpus LIST TEST
in_corpus() { json_holds ".corpus_tests_in_list.$1 | index(\"$2\")"; }
# has_example LIST PATTERN
has_example() { json_holds "any(.$1[]; .litmus | test(\"$2\"))"; }

verifies 1 no-dma-wait gfx942
in_corpus unsound dma-then-barrier
json_holds 'all(.findings[]; .litmus | test("dma "))'

verifies 1 always-soft-wait gfx942 --baseline sound
json_holds '.verdict == "broken-promise" and .findings[0].statements == 2'
has_example broken_promises 'dma .*\\n *softwait'
has_example waits_more 'dma .*\\n *fence acquire'

# Both mend the workgroup release, and both miss a wider one tagged `local`.
for proposal in fence-soft lds-direct; do
  verifies 1 "$proposal" gfx942 --baseline no-dma-wait
  in_corpus fixed dma-then-barrier
  json_holds '.newly_unsound == [] and (.findings | length) > 0'
  json_holds 'all(.findings[]; .litmus | test("fence .* as\\(local\\)"))'
done
verifies 1 fence-soft gfx942 --baseline corpus/proposals/lds-direct.yaml
json_holds '.separating == null and .cost.programs == .programs'

verifies 0 fence-only gfx942
verifies 1 fence-only-uncounted gfx942 --baseline fence-only
in_corpus newly_unsound writeback-not-awaited
json_holds '.separating.list == "newly_unsound" and .waits_less != []'

verifies 1 precise-memory-draft gfx1200
json_holds '.verdict == "broken-promise" and (.findings | length) == 2'
has_example broken_promises '= sample'
has_example broken_promises '= bvh'
verifies 0 precise-memory gfx1200 --baseline sound
json_holds '(.promises | index("precise")) and .cost.waits > .cost.baseline_waits'

verifies 1 buffer-fences gfx942
in_corpus unsound buffer-flag
has_example findings 'atomicrmw .* system buffer'
verifies 0 atomicity-bundle gfx942 --baseline sound
json_holds '.separating == null'

# A fix reads as a fix, and fails only for the faults that it shares.
printf 'format: 1\nextends: llvm-22\nwaitcnt: {counters: {buffer_wbl2: vmcnt}}\n' >"$scratch/fix.yaml"
exits 1 "$wavefence" verify "$scratch/fix.yaml" --baseline llvm-22 --mcpu gfx942 --runs 1000 --format markdown
[[ $(head -n 1 "$scratch/out") == '## Nothing newly unsound, and '*' fixed'* ]] || fail "the headline hides the fix"
(($(wc -l <"$scratch/out") < 100)) || fail "the report is too long for a comment"
exits 0 "$wavefence" verify "$scratch/fix.yaml" --baseline llvm-22 --mcpu gfx942 --runs 1000 --regressions --json
json_holds '.verdict == "no-regression" and .findings == [] and .fixed != [] and .shared != []'
exits 1 "$wavefence" verify llvm-22 --baseline "$scratch/fix.yaml" --mcpu gfx942 --runs 1 --regressions
exits 2 "$wavefence" verify sound --regressions
complains 'needs --baseline'

# A rule that never fires is not judged, whether its condition or its step's fails.
with_rules() { printf 'format: 1\nextends: sound\nwaitcnt: {rules: {%s}}\n' "$1" >"$scratch/added.yaml"; }
idle='idle: {when: {family: gfx1250, operation: dma}, after: wait asynccnt(0)}'
for rule in "$idle" 'idle: {when: {}, after: wait vmcnt(63) xcnt(63)}'; do
  with_rules "$rule"
  exits 3 "$wavefence" verify "$scratch/added.yaml" --mcpu gfx1250 --runs 500 --json
  json_holds '.idle_rules == ["idle"] and (.doubt | test("ever fired"))'
done
with_rules "$idle, busy: {when: {operation: store}, after: retire store}"
exits 0 "$wavefence" verify "$scratch/added.yaml" --mcpu gfx1250 --runs 500
prints 'never fired, and so not judged: idle.'

# An invalidate that waits for the next global load is sound only if a
# hand-over to another wave also calls it in.
deferred=corpus/designs/examples/deferred-invalidate.yaml
exits 0 "$wavefence" verify "$deferred" --baseline sound --mcpu gfx942 \
  --runs 5500 --json
json_holds 'any(.waits_less[]; .cause | startswith("buffer_inv"))'
grep -v 'ordering: monotonic' "$deferred" >"$scratch/too late.yaml"
exits 1 "$wavefence" verify "$scratch/too late.yaml" --mcpu gfx942 --runs 800 \
  --out "$scratch/found" --format markdown
prints '## Unsound'
prints 'P2 @'
prints "wavefence verify '$scratch/too late.yaml'"
exits 1 "$wavefence" check "$scratch"/found/findings/*/min.litmus --mcpu gfx942 \
  --design "$scratch/too late.yaml"

exits 0 "$wavefence" verify <("$wavefence" design sound) --mcpu gfx600 --runs 1 --jobs 2

# A promise that is withdrawn is not checked.
printf 'format: 1\nextends: always-soft-wait\npromises: []\n' >"$scratch/quiet.yaml"
exits 0 "$wavefence" verify "$scratch/quiet.yaml" --mcpu gfx942 --runs 2500

# A design whose code cannot be judged where that of `sound` can is not sound,
# however few the programs, whatever it extends and whatever it is compared with.
rash=$scratch/rash.yaml
printf 'format: 1\nextends: sound\nremove: [volatile-gfx12-store-wait]\n' >"$rash"
printf 'format: 1\nextends: rash.yaml\n' >"$scratch/child.yaml"
exits 3 "$wavefence" verify "$rash" --mcpu gfx1200 --runs 3000
[[ $(head -n 1 "$scratch/out") == Inconclusive:*volatile* ]] || fail "the headline hides it"
prints '== Newly inconclusive: 1 reason'
for baseline in sound "$rash"; do
  exits 3 "$wavefence" verify "$scratch/child.yaml" --baseline "$baseline" --mcpu gfx1200 --runs 3000 --json
  json_holds '.inconclusive * 20 < .programs and .programs_in_list.newly_inconclusive == .inconclusive'
  has_example newly_inconclusive volatile
done
exits 0 "$wavefence" verify sound --baseline "$rash" --mcpu gfx1200 --runs 3000

# With no time limit, causes and examples do not depend on the number of workers.
for jobs in 1 3; do
  exits 1 "$wavefence" verify llvm-22 --baseline no-dma-wait --mcpu gfx942,gfx900,gfx1030 \
    --runs 1500 --jobs "$jobs" --json
  jq 'del(.. | .seconds?, .found_after?)' "$scratch/out" >"$scratch/result$jobs"
done
diff "$scratch/result1" "$scratch/result3" || fail "three jobs give another result"

# What was covered is stated, and does not depend on the number of workers.
exits 0 "$wavefence" verify sound --mcpu gfx1100 --bound 1 --no-fuzz
prints 'The bound is complete'
exits 0 "$wavefence" verify sound --mcpu gfx1100,gfx600 --runs 500
prints 'The run ended before the bound'
prints ' 2 of '
for jobs in 1 3; do
  exits 0 "$wavefence" verify sound --mcpu gfx600 --bound 1 --runs 6000 \
    --jobs "$jobs" --json
  json_holds '.random > 0 and .targets[0].space_complete'
  jq -c '[.programs, .vacuous, .random]' "$scratch/out" >"$scratch/counts$jobs"
done
cmp "$scratch/counts1" "$scratch/counts3"
exits 3 "$wavefence" verify sound --time 0.000001
prints 'before the corpus was finished'

exits 2 "$wavefence" verify
complains 'needs a design or --llc'
exits 2 "$wavefence" verify sound llvm-22
exits 2 "$wavefence" verify "$scratch/absent.yaml"
exits 2 "$wavefence" verify sound --baseline "$scratch/absent.yaml"
exits 2 "$wavefence" verify sound --format markdwn
complains "did you mean 'markdown'"
exits 2 "$wavefence" verify sound --bound 9
