#!/bin/bash
# Deleting any one wait, invalidate, write-back or cache bit from the assembly of
# message passing makes `check --asm` exit 1, unless it is listed as needless.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh

test=corpus/litmus/message-passing.litmus

# On gfx12 a store reaches L2, which the agent shares, whatever its scope.
needless='global_store_b32 .*SCOPE_DEV'

# weaken_each TARGET LEAST OPTIONS... expects at least LEAST deletions.
weaken_each() {
  local target=$1 least=$2 count=0 number line word edits edit expected
  "$wavefence" lower "$test" --mcpu "$target" "${@:3}" >"$scratch/good.s"
  exits 0 "$wavefence" check "$test" --asm "$scratch/good.s" --mcpu "$target"
  while IFS=: read -r number line; do
    edits=()
    if [[ $line =~ s_wait|inv|wbl2|global_wb ]]; then edits+=("${number}d"); fi
    for word in glc dlc sc0 sc1 scope:SCOPE_DEV; do
      if [[ $line == *" $word"* ]]; then edits+=("${number}s/ $word//"); fi
    done
    expected=1
    if [[ $line =~ $needless ]]; then expected=0; fi
    for edit in "${edits[@]}"; do
      sed "$edit" "$scratch/good.s" >"$scratch/bad.s"
      echo "$target ${*:3}: $edit on$line"
      exits "$expected" "$wavefence" check "$test" --asm "$scratch/bad.s" --mcpu "$target"
      count=$((count + expected))
    done
  done < <(grep -nE '^\s+(s_wait|buffer_|global_)' "$scratch/good.s")
  ((count >= least)) || fail "only $count deletions on $target"
}

weaken_all() {
  weaken_each gfx900 7 "$@"
  weaken_each gfx90a 7 "$@"
  weaken_each gfx942 11 "$@"
  weaken_each gfx1030 9 "$@"
  weaken_each gfx1030+cumode 9 "$@"
  weaken_each gfx1200 8 "$@"
}

weaken_all
needs llc-22
weaken_all --llc llc-22
