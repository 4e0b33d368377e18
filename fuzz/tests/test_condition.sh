#!/bin/bash
# check --condition answers the test's own question on the compiled code.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh

# passing STORE-ORDERING CONDITION writes a test of message passing.
passing() {
  cat >"$scratch/test.litmus" <<EOF
AMDGPU passing
{ global data, flag; }
P0 @ agent 0, wg 0 {
  store monotonic agent data, 7
  store $1 agent flag, 1
}
P1 @ agent 0, wg 1 {
  r0 = load acquire agent flag
  r1 = load monotonic agent data
}
$2
EOF
}
ask() { exits "$1" "$wavefence" check "$scratch/test.litmus" --condition --mcpu gfx942 "${@:2}"; }
stale='(1:r0=1 /\ 1:r1=0)'

for quantifier in exists '~exists'; do
  passing release "$quantifier $stale"
  ask 0
  prints "the condition's state is unreachable"
  passing monotonic "$quantifier $stale"
  ask 1
  prints "the condition's state is reachable"
  prints "1:r0=1; 1:r1=0;"
  prints "+   s_waitcnt vmcnt(0)"
  prints "test.litmus --condition --mcpu gfx942"
  lacks "$scratch/out" unsound
done
ask 1 --json
json_holds '.results[0] | .condition == "reachable" and .findings[0].kind == "reached-condition"'
json_holds '.results[0].obligations | any(.kind == "condition" and .state == "broken") and all(.kind != "outcomes")'
# The source allows that state, so the code is sound.
exits 0 "$wavefence" check "$scratch/test.litmus" --mcpu gfx942 --json
json_holds '.results[0].condition == null'

passing release 'forall (1:r0=0 \/ 1:r1=7)'
ask 0
passing monotonic 'forall (1:r0=0 \/ 1:r1=7)'
ask 1
prints "a state that breaks the condition is reachable"

# Final values count, and a state may need no weak behaviour at all.
passing release 'forall (data=7 /\ ~flag=0)'
ask 0
passing release 'exists (1:r1=7 /\ flag=1)'
ask 1
prints "No wait or cache action keeps the code from this state"
passing release 'exists (1:r1=3)'
ask 0

# The other obligations stay.
"$wavefence" lower "$scratch/test.litmus" --mcpu gfx942 | sed '/global_load/s/ sc1//' >"$scratch/near.s"
ask 1 --asm "$scratch/near.s"
prints "unreachable, and the code is unsound"

ask 2 --out "$scratch/folder"
complains "give either --out or --condition"
passing release ''
ask 2
complains "--condition needs a test that ends in exists"

# Plain check warns of what makes "sound" mean less than its author may think.
passing monotonic "~exists $stale"
exits 0 "$wavefence" check "$scratch/test.litmus" --mcpu gfx942
complains "test.litmus:11: warning: the test's ~exists fails"
sed -i 's/monotonic agent data/data/; s/1:r1=0/1:r7=0/' "$scratch/test.litmus"
exits 0 "$wavefence" check "$scratch/test.litmus" --mcpu gfx942 --json
json_holds '[.warnings[].message] | any(test("can race")) and any(test("names r7"))'
ask 1
complains "names r7"
lacks "$scratch/err" race
passing release "~exists $stale"
exits 0 "$wavefence" check "$scratch/test.litmus" --mcpu gfx942 --json
json_holds '.warnings == []'
