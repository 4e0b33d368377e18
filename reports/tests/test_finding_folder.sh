#!/usr/bin/env bash
# The folder of each real fault of llc-22 stands alone: its commands run, and its
# lit test fails on the faulty code and passes on the repaired code.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs llc-22 FileCheck-22 llvm-mc-22 dot jq
mkdir "$scratch/bin"
ln -s "$wavefence" "$scratch/bin/wavefence"
PATH=$scratch/bin:$PATH

while IFS=, read -r test mcpu _; do
  exits 1 wavefence check "corpus/litmus/$test.litmus" --mcpu "$mcpu" --llc llc-22 --out "$scratch/real"
done < <(grep ',22,,unsound,' corpus/litmus/expected.csv)

for folder in "$scratch"/real/findings/*; do
  pushd "$folder" >/dev/null
  json_holds '.format == 1 and .origin.kind == "llc" and .repair_rechecked' finding.json
  for part in "llc 22." "<-- here" "**Repair.**" "**Assumptions.**" "nothing was checked on a GPU" "(witness.svg)"; do
    holds summary.md "$part"
  done
  (($(sed '/^<details>/,/^<\/details>/d' summary.md | grep -c .) <= 60)) || fail "$folder/summary.md is longer than a screen"
  holds witness.svg "<svg"

  mapfile -t commands < <(grep -E '^(llc-22|wavefence) ' summary.md)
  bash -c "${commands[0]}" >"$scratch/llc.s"
  exits 1 bash -c "${commands[1]}"
  holds repro.ll "; RUN: $(sed 's/^llc-22/llc/; s/repro.ll$/%s | FileCheck %s/' <<<"${commands[0]}")"
  exits 1 FileCheck-22 repro.ll --input-file "$scratch/llc.s"
  exits 1 FileCheck-22 repro.ll --input-file faulty.s
  exits 0 FileCheck-22 repro.ll --input-file repaired.s
  exits 1 wavefence check min.litmus --asm "$scratch/llc.s"
  exits 0 wavefence check min.litmus --asm repaired.s
  exits 0 llvm-mc-22 -triple amdgcn-amd-amdhsa -mcpu "$(jq -r '.mcpu | split("+")[0]' finding.json)" repaired.s
  popd >/dev/null
done

# Without Graphviz, the summary says how to draw the picture.
engine=(check corpus/litmus/writeback-not-awaited.litmus --design llvm-22 --mcpu gfx942 --out "$scratch/plain")
exits 1 env PATH="$scratch/bin" wavefence "${engine[@]}"
folder=$scratch/plain/findings/writeback-not-awaited-gfx942
holds "$folder/summary.md" "dot is not installed"
holds "$folder/summary.md" "llc was not run"
exits 0 dot -Tsvg "$folder/witness.dot"

# A finding replaces an earlier one, but never a folder of other files.
exits 1 wavefence "${engine[@]}"
[[ -f $folder/witness.svg && ! -e $folder/witness.dot ]] || fail "the folder was not replaced"
rm "$folder/finding.json"
exits 1 wavefence "${engine[@]}"
complains "not replaced"
[[ $(ls -A "$scratch/plain/findings") == "${folder##*/}" ]] || fail "a draft was left behind"
