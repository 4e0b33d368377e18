#!/bin/bash
# Spin loops, arrays, lanes, marks and availability, from the source to a verdict.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
cd corpus/language

while IFS=, read -r name outcome engine llc; do
  for solver in native z3; do
    exits 0 "$wavefence" model --json --solver "$solver" "$name.litmus"
    json_holds "(.tests[0].observation == \"Never\") == (\"$outcome\" == \"forbidden\")"
  done
  exits 0 "$wavefence" check --mcpu "$engine" "$name.litmus"
  if [[ $llc ]] && command -v llc-22 >/dev/null; then
    exits 0 "$wavefence" check --mcpu "$llc" --llc llc-22 "$name.litmus"
  fi
done < <(tail -n +2 expected.csv | tr -d '\r')

exits 0 "$wavefence" check --mcpu gfx942 --condition cheap-fence.litmus
exits 1 "$wavefence" check --mcpu gfx942 --condition cheap-fence-forgotten.litmus

# edited CODE TEST SED-SCRIPT [OPTION] checks the engine's code for gfx1250, edited.
edited() {
  "$wavefence" lower --mcpu gfx1250 "$2.litmus" | sed "$3" >"$scratch/edited.s"
  exits "$1" "$wavefence" check --mcpu gfx1250 --asm "$scratch/edited.s" "${@:4}" "$2.litmus"
}
edited 0 tensor-marks ''
edited 1 tensor-marks '/s_wait_tensorcnt/d'
edited 1 tensor-marks '0,/s_wait_tensorcnt/s/\(s_wait_tensorcnt\) .*/\1 0x2/'
edited 3 tensor-marks 's/0x20000/0x10000/'
edited 0 tensor-wait '' --condition
edited 1 tensor-wait '/s_wait_tensorcnt/d' --condition
edited 1 named-barrier '/s_barrier_wait \(0x\)\?1$/d'
edited 1 named-barrier 's/0x20003/0x30003/'
prints "told to count 3 waves"

exits 0 "$wavefence" check --mcpu gfx942 ../litmus/message-passing.litmus
complains "message-passing.litmus:11: warning: P1's 'r1 = load data' can race"
sed 's/^exists/~exists/' two-clusters.litmus >"$scratch/claim.litmus"
exits 0 "$wavefence" check --mcpu gfx1250 "$scratch/claim.litmus"
complains "the test's ~exists fails in LLVM's memory model"

# Where there are no clusters, their scope is the agent's.
exits 0 "$wavefence" check --mcpu gfx942 --condition two-clusters.litmus

exits 0 "$wavefence" model condition-typo.litmus
complains "condition-typo.litmus:13: warning: the condition names r7, which P1 never assigns"

exits 2 "$wavefence" check --mcpu gfx1100 split-barrier.litmus
complains "gfx1100 has no split barrier"
if command -v llc-22 >/dev/null; then
  exits 0 "$wavefence" check --mcpu gfx942 --llc llc-22 --condition cheap-fence.litmus
  exits 1 "$wavefence" check --mcpu gfx942 --llc llc-22 --condition cheap-fence-forgotten.litmus
  exits 0 "$wavefence" check --mcpu gfx90a,gfx1100 --llc llc-22 lanes-read-one-flag.litmus
  exits 2 "$wavefence" check --mcpu gfx950 --llc llc-22 older-mark.litmus
  complains "needs LLVM 23"
fi
