#!/usr/bin/env bash
# The hardware model admits what AMD GPUs have been seen to do, and not what they
# were watched for and never did. Each test names its source.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq
targets=gfx600,gfx900,gfx942,gfx1010,gfx1030,gfx1100,gfx1151

# state_is STATE EXIT-CODE TEST
state_is() {
  exits "$2" "$wavefence" check "$3" --condition --mcpu "$targets" --json
  json_holds "[.results[].condition] | length == 7 and unique == [\"$1\"]"
}

for test in corpus/published/*.litmus; do
  if [[ $test == */never-* ]]; then
    state_is unreachable 0 "$test"
    continue
  fi
  state_is reachable 1 "$test"
  # Nor was any of these seen with the orderings that forbid it.
  sed s/monotonic/seq_cst/g "$test" >"$scratch/ordered.litmus"
  state_is unreachable 0 "$scratch/ordered.litmus"
done
