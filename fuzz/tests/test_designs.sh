#!/bin/bash
# The two built-in designs: each difference between them is needed by a program.
# And the `design` command.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq

exits 0 "$wavefence" check corpus/litmus/*.litmus \
  corpus/designs/witnesses/*.litmus --mcpu all

# needed TEST TARGET YAML: `sound` with this one change of llvm-22's fails.
needed() {
  local test=corpus/designs/witnesses/$1.litmus
  [[ -f $test ]] || test=corpus/litmus/$1.litmus
  [[ -f $test ]] || test=corpus/regressions/$1.litmus
  printf 'format: 1\nextends: sound\n%s\n' "$3" >"$scratch/less.yaml"
  exits 1 "$wavefence" check "$test" --mcpu "$2" --design "$scratch/less.yaml"
  exits 1 "$wavefence" check "$test" --mcpu "$2" --design llvm-22
}

exits 0 "$wavefence" design sound --json
json_holds '.rules | length > 60 and all(.source)'
mv "$scratch/out" "$scratch/sound.json"
"$wavefence" design llvm-22 --json >"$scratch/llvm-22.json"
# Each witness fails without its rule, and each rule that llc 22 lacks has one.
while read -r rule witness target; do
  printf 'format: 1\nextends: sound\nremove: %s\n' "$rule" >"$scratch/less.yaml"
  exits 0 "$wavefence" check "$witness" --mcpu "$target"
  exits 1 "$wavefence" check "$witness" --mcpu "$target" --design "$scratch/less.yaml"
done < <(jq -r '.rules[] | select(.source.witness)
  | "\(.name) \(.source.witness) \(.source.target)"' "$scratch/sound.json")
while read -r witness target; do
  exits 1 "$wavefence" check "$witness" --mcpu "$target" --design llvm-22
done < <(jq -r --slurpfile llc "$scratch/llvm-22.json" '.rules[]
  | select(.name | IN($llc[0].rules[].name) | not)
  | "\(.source.witness) \(.source.target)"' "$scratch/sound.json")
needed writeback-not-awaited gfx942 'waitcnt: {counters: {buffer_wbl2: none}}'
needed global-dma gfx90a 'waitcnt: {counters: {global-dma: [vmcnt, lgkmcnt]}}'
needed release-in-loop gfx900 'waitcnt: {soft-waits: {consumed: first-visit}}'
needed dma-in-loop gfx942 \
  'pseudos: {S_WAITCNT_lds_direct: {consumed: first-visit}}'
needed overwrite-ignores-flat gfx803 'waitcnt: {overwrite-ignores-flat: true}'
needed overwrite-retires-xcnt gfx1250 'waitcnt: {overwrite-retires-xcnt: true}'
needed dma-lost-at-join gfx942 'waitcnt: {join-dmas-by-position: true}'
needed buffer-flag gfx1030 \
  'select: {r: {when: {pointer: buffer}, becomes: plain}}'
needed uniform-load-after-acquire gfx1030 \
  'select: {r: {when: {ordering: plain}, becomes: scalar}}'

exits 1 "$wavefence" check corpus/litmus/writeback-not-awaited.litmus \
  --mcpu gfx942 --design corpus/designs/examples/skip-idle-writeback.yaml

exits 0 "$wavefence" design
prints 'lds-direct '
exits 0 "$wavefence" design --json
json_holds '.designs | length == 20'
for file in corpus/designs/*.yaml corpus/proposals/*.yaml; do
  exits 0 "$wavefence" design "$(basename "$file" .yaml)"
  cmp "$file" "$scratch/out"
done
exits 0 "$wavefence" design llvm-22 --mcpu gfx942
prints 'gfx942-agent-writeback: # corpus/designs/sound.yaml:'
prints 'source: {manual: ["GFX942"], row: "store atomic / release / agent / global"}'
lacks "$scratch/out" gfx10-invalidate

# A changed rule loses its source; the text of a source is printed to read back.
with_rule() { printf 'format: 1\nextends: sound\nlegalizer:\n  gfx942-agent-bits: %s\n' "$1" >"$scratch/own.yaml"; }
with_rule '{bits: sc0 sc1}'
exits 0 "$wavefence" design "$scratch/own.yaml" --json
json_holds '[.rules[] | select(.source | not).name] == ["gfx942-agent-bits"]'
with_rule '{source: {manual: "a\"b", row: "é: \\\n# }"}}'
"$wavefence" design "$scratch/own.yaml" --mcpu gfx942 >"$scratch/printed.yaml"
exits 0 "$wavefence" design "$scratch/printed.yaml" --json
json_holds '.rules | any(.source.manual == ["a\"b"] and .source.row == "é: \\\n# }")'
for source in '{manual: none}' '{row: a}' '{change: soon}' '{witness: a.litmus}' text; do
  with_rule "{source: $source}"
  exits 2 "$wavefence" design "$scratch/own.yaml"
  complains own.yaml:4:
done

exits 2 "$wavefence" design lds-drect
complains "did you mean 'lds-direct'"
exits 2 "$wavefence" design sound llvm-22
exits 2 "$wavefence" design "$scratch"
