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

declare -A targets=([acquire-wait-global-flag]=gfx1030
  [release-wait-invalidate]=gfx1250
  [workgroup-load-bypass-gfx10]=gfx1030
  [workgroup-load-bypass-gfx11]=gfx1100+cumode
  [workgroup-load-bypass-gfx12]=gfx1200)
rules() { "$wavefence" design "$1" --json | jq -r '.rules[].name' | sort; }
for rule in $(comm -23 <(rules sound) <(rules llvm-22)); do
  if [[ $rule == release-wait-transitive ]]; then
    needed workgroup-then-agent gfx900 "remove: $rule"
  elif [[ $rule == gfx1250-wait-* ]]; then
    needed message-passing gfx1250 "remove: $rule"
  elif [[ $rule == workgroup-load-bypass-* ]]; then
    needed workgroup-load-bypass "${targets[$rule]}" "remove: $rule"
  else
    needed "$rule" "${targets[$rule]:-gfx942}" "remove: $rule"
  fi
done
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
json_holds '.designs | length == 12'
for file in corpus/designs/*.yaml corpus/proposals/*.yaml; do
  exits 0 "$wavefence" design "$(basename "$file" .yaml)"
  cmp "$file" "$scratch/out"
done
exits 0 "$wavefence" design llvm-22 --mcpu gfx942
prints 'gfx942-agent-writeback: # corpus/designs/sound.yaml:'
lacks "$scratch/out" gfx10-invalidate
exits 2 "$wavefence" design lds-drect
complains "did you mean 'lds-direct'"
exits 2 "$wavefence" design sound llvm-22
exits 2 "$wavefence" design "$scratch"
