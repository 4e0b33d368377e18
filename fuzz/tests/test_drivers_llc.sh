#!/usr/bin/env bash
# With llc, libFuzzer and AFL++ compile their mutants and their corpus in batches.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
home=$(dirname "$wavefence")
needs jq llc-22 "$home/wavefence-libfuzzer" "$home/wavefence-afl" afl-fuzz

printf '#!/bin/sh\necho >>"%s"\nexec llc-22 "$@"\n' "$scratch/runs" >"$scratch/llc"
chmod +x "$scratch/llc"
# The second driver starts from the corpus of the first.
for driver in libfuzzer afl; do
  : >"$scratch/runs"
  exits 0 "$wavefence" fuzz --driver "$driver" --llc "$scratch/llc" --baseline llc-22 --mcpu gfx1100,gfx1200 \
    --seed 1 --jobs 1 --runs 600 --json --out "$scratch/both"
  json_holds '.programs == 600 and .from_mir > 0 and .error == null'
  runs=$(wc -l <"$scratch/runs")
  ((runs < 60)) || fail "$driver started llc $runs times for 600 programs"
done
