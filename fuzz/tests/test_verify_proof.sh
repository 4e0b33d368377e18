#!/usr/bin/env bash
# verify --prove: a proof, its refutations, and what falls short of one.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq

exits 0 "$wavefence" verify sound --slack --mcpu gfx942+tgsplit --json
json_holds '.verdict == "proved" and .random == 0 and (.proof.assumptions | index("issue-order"))'
json_holds '[.slack[].rule] | index("nontemporal-gfx942") and (index("gfx942-agent-writeback") | not)'

# refutes DESIGN ARGS...: `check` rejects the test that the proof ends in.
refutes() {
  exits 1 "$wavefence" verify "$1" --prove --fail-fast --mcpu gfx942 --json "${@:2}"
  json_holds '.verdict == "unsound" and .findings[0].statements <= 4'
  jq -r '.findings[0].litmus' "$scratch/out" >"$scratch/test.litmus"
  exits 1 "$wavefence" check "$scratch/test.litmus" --design "$1" --mcpu gfx942 "${@:2}"
}
refutes corpus/designs/examples/flat-cmpxchg-writeback.yaml
refutes sound --assume dma-after-lds=any-release

exits 3 "$wavefence" verify sound --prove --mcpu gfx942 --runs 2000
prints "Inconclusive: the proof was cut short"
exits 1 "$wavefence" verify corpus/designs/examples/no-barrier-drain.yaml --prove --fail-fast --mcpu gfx900
printf 'format: 1\nextends: sound\nremove: [volatile-gfx12-store-wait]\n' >"$scratch/rash.yaml"
exits 3 "$wavefence" verify "$scratch/rash.yaml" --prove --mcpu gfx1200 --runs 30000 --json
json_holds '.inconclusive > 0'
exits 2 "$wavefence" verify --llc llc-22 --prove
complains "only a design can be proved"
exits 0 "$wavefence" verify sound --mcpu gfx942 --runs 500
prints "over a sample of"
prints "its bound is not complete"
