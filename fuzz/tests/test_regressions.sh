#!/usr/bin/env bash
# Each known fault of llc-22 still has its cause and its pass, its test is sound
# under the design sound, and a short seeded campaign finds nothing else.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq llc-22

for test in corpus/regressions/*.litmus; do
  holds corpus/known.yaml "${test#corpus/}"
  IFS=, read -r _ mcpu pass < <(grep "^$(basename "$test" .litmus)," corpus/regressions/expected.csv)
  exits 1 "$wavefence" bisect "$test" --mcpu "$mcpu" llc-22 --json
  json_holds ".pass == \"$pass\" and .title != .fault" # the list has named it
done
exits 0 "$wavefence" check corpus/regressions/*.litmus --brief

exits 0 "$wavefence" fuzz --llc llc-22 --known corpus/known.yaml --runs 240 --seed 1 \
  --out "$scratch/campaign" --json
json_holds '.no_longer_reproducing == [] and .known != []'
