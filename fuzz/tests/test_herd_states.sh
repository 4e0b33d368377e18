#!/usr/bin/env bash
# The source model allows exactly the states that herd7 was seen to allow.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh

for solver in native z3; do
  exits 0 "$wavefence" model --states --solver "$solver" corpus/herd/*.litmus
  awk '/^Test/ { name = $2 } /;$/ { print name ": " $0 }' "$scratch/out" | LC_ALL=C sort |
    diff corpus/herd/states.txt - || fail "the states differ under $solver"
done
