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
  bash -c "${commands[0]/repro.ll/program.ll}" >"$scratch/whole.s"
  exits 1 wavefence check min.litmus --asm "$scratch/whole.s"

  # The report has the cut-down IR, and a waitcnt fault has its machine IR.
  for part in '\[AMDGPU\] ' 'define amdgpu_kernel' 'llc -mtriple' '**Wrong instructions**' \
    "**Pass.** \`$(jq -r .pass finding.json)\`" '**Releases.**' '**Rule.**' "$(jq -r '.upstream // "no report"' finding.json)"; do
    holds issue.md "$part"
  done
  lacks repro.ll '"; out'
  [[ $(grep -c amdgpu_kernel repro.ll) == 1 ]] || fail "$folder/repro.ll has an idle kernel"
  if [[ $(jq -r .pass finding.json) == si-insert-waitcnts ]]; then
    bash -c "$(sed -n 's/^# RUN: llc\(.*\)%s |.*/llc-22\1repro.mir/p' repro.mir)" >"$scratch/mir.s"
    exits 1 FileCheck-22 repro.mir --input-file "$scratch/mir.s"
    complains 'excluded string found'
    exits 0 FileCheck-22 repro.mir --input-file repaired.s
  fi
  exits 0 wavefence check min.litmus --asm repaired.s
  exits 0 llvm-mc-22 -triple amdgcn-amd-amdhsa -mcpu "$(jq -r '.mcpu | split("+")[0]' finding.json)" repaired.s
  popd >/dev/null
done

# A cure of another shape passes too: the load is not sunk, or not made scalar.
for cure in load-sunk-past-release-fence:-disable-machine-sink \
  load-reused-across-acquire:-amdgpu-load-store-vectorizer=0 \
  scalar-load-outlives-one-as-release:-amdgpu-scalarize-global-loads=0; do
  exits 1 wavefence check "corpus/regressions/${cure%:*}.litmus" --mcpu gfx942 --llc llc-22 --out "$scratch/cures"
  test=$scratch/cures/findings/${cure%:*}-gfx942/repro.ll
  lacks "$test" 'asm sideeffect'
  exits 1 FileCheck-22 "$test" < <(llc-22 -mcpu=gfx942 <"$test")
  complains 'excluded string found'
  exits 0 FileCheck-22 "$test" < <(llc-22 -mcpu=gfx942 "${cure#*:}" <"$test")
done

# The marked instruction is in the kernel that the pass changed.
exits 1 wavefence check corpus/regressions/load-hoisted-over-failed-cmpxchg.litmus --mcpu gfx942 --llc llc-22 --json
json_holds '.results[0].findings[0].listing[0] == "  P1:"'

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
