#!/bin/bash
# The model command: its lines, its JSON and its exit codes.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
passing=corpus/litmus/message-passing.litmus

for solver in native z3; do
  exits 0 "$wavefence" model --states --solver "$solver" "$passing"
  diff - "$scratch/out" <<'END' || fail "the states differ under $solver"
Test message-passing Allowed
States 2
1:r0=0; 1:r1=undef;
1:r0=1; 1:r1=1;
No
Race P1 line 11: r1 = load data
Condition exists (1:r0=1 /\ 1:r1=0)
Observation message-passing Never

END
  exits 0 "$wavefence" model --json --solver "$solver" "$passing"
  json_holds ".tests[0] | .solver == \"$solver\" and .observation == \"Never\"
    and .holds == false and .races[0].line == 11"
done

cat >"$scratch/names.litmus" <<'END'
C names
{ y = -1; }
P0 (atomic_int *x, atomic_int *y) { int seen = atomic_exchange(y, 2); }
P1 (atomic_int *x, atomic_int *y) { atomic_store(y, 10); }
forall (y=2 \/ y=10 /\ 0:seen=-1 /\ x=0)
END
exits 0 "$wavefence" model --states --json "$scratch/names.litmus"
json_holds '.tests[0] | .holds and .states ==
  ["0:seen=-1; [x]=0; [y]=10;", "0:seen=10; [x]=0; [y]=2;"]'
exits 0 "$wavefence" check --mcpu gfx1100 "$scratch/names.litmus"

cat >"$scratch/reuse.litmus" <<'END'
AMDGPU reuse
{ global source = 1; local tile; }
P0 @ agent 0, wg 0 { r0 = load tile; dma tile, source }
exists (0:r0=1)
END
exits 0 "$wavefence" model "$scratch/reuse.litmus"
prints "Observation reuse Sometimes"
exits 0 "$wavefence" model "$scratch/reuse.litmus" --assume dma-after-lds=po
prints "Observation reuse Never"

# As an editor on Windows might save it.
sed 's/$/\r/; s/  /\t/' "$passing" | iconv -t UTF-16 >"$scratch/é.litmus"
exits 0 "$wavefence" model "$scratch/é.litmus"
prints "Observation message-passing Never"

# Neither a bad file nor one that is too hard stops the rest.
sed 's/acquire/aquire/' "$passing" >"$scratch/bad.litmus"
cat >"$scratch/hard.litmus" <<'END'
AMDGPU hard
{ global x; }
P0 @ agent 0, wg 0 { repeat 64 { repeat 9 { store monotonic x, trip } } }
P1 @ agent 0, wg 0 { r0 = load monotonic x }
END
exits 3 "$wavefence" model "$scratch/hard.litmus" "$passing"
complains "hard.litmus: inconclusive: "
prints "Observation message-passing Never"
exits 2 "$wavefence" model --json "$scratch"/{bad,hard,absent}.litmus "$passing"
complains "bad.litmus:10:13: error: "
json_holds '(.tests | length) == 1 and
  [.errors[].inconclusive] == [false, true, false]'
exits 2 "$wavefence" model
