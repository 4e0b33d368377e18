#!/usr/bin/env bash
# Most programs reach llc as MIR. Only what some IR shows becomes a finding, and
# what llc will not take as MIR is judged from IR.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq llc-22

# wrapper NAME COMMAND runs the command in llc's place when it is given MIR.
wrapper() {
  printf '#!/bin/bash\n[[ $* = *-start-before=si-memory-legalizer* ]] || exec llc-22 "$@"\n%s\n' "$2" >"$scratch/$1"
  chmod +x "$scratch/$1"
}
run=("$wavefence" fuzz --mcpu gfx1200 --seed 1 --jobs 1 --json --runs 300)

exits 0 "${run[@]}" --llc llc-22 --known corpus/known.yaml --out "$scratch/plain"
json_holds '.programs == 300 and .from_mir > 100 and .mir_only == []'
if grep -rq start-before "$scratch/plain/corpus"; then fail "the corpus keeps the route"; fi

wrapper none 'echo "error: no MIR here" >&2; exit 1'
exits 0 "${run[@]}" --llc llc-22 --baseline "$scratch/none" --out "$scratch/half"
json_holds '.programs == 300 and .unpaired == 0 and .inconclusive == 0'
wrapper wide 'llc-22 -mattr=+wavefrontsize64 "$@"'
exits 0 "${run[@]}" --llc "$scratch/wide" --baseline llc-22 --out "$scratch/wave64"
json_holds '.programs == 300 and .from_mir == 0 and .inconclusive == 0'

wrapper late 'llc-22 "$@" | sed "/global_wb scope:SCOPE_SYS/d"'
exits 3 "${run[@]}" --llc "$scratch/late" --baseline llc-22 --out "$scratch/late-out"
json_holds '.findings == [] and (.doubt | test("no IR showed it"))'
kept=$(jq -r '.mir_only[0].path' "$scratch/out")
holds "$kept/repro.mir" 'body:'
exits 1 "$wavefence" check "$kept/program.litmus" --llc "$scratch/late" --mcpu gfx1200
exits 0 "$wavefence" check "$kept/program.litmus" --llc llc-22 --mcpu gfx1200
exits 3 "$wavefence" reduce "$kept/program.litmus" --llc "$scratch/late" --mcpu gfx1200
complains 'only from MIR'
