#!/usr/bin/env bash
# libFuzzer and AFL++ find the faults of llvm-22 and none in sound, and share the
# builtin driver's corpus. The readers' fuzz targets run.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq
home=$(dirname "$wavefence")

mkdir "$scratch/bin"
cp "$wavefence" "$scratch/bin"
exits 2 "$scratch/bin/wavefence" fuzz --driver libfuzzer --out "$scratch/absent"
complains 'the libfuzzer driver is absent'

needs "$home/wavefence-libfuzzer" "$home/wavefence-afl" afl-fuzz
for driver in libfuzzer afl; do
  run=("$wavefence" fuzz --driver "$driver" --mcpu gfx942 --seed 1 --jobs 1 --json)
  exits 1 "${run[@]}" --design llvm-22 --runs 600 --out "$scratch/$driver"
  json_holds '.programs == 600 and .error == null'
  json_holds 'any(.findings[]; .cause == "scope:load with buffer")'
  exits 0 "${run[@]}" --runs 300 --out "$scratch/$driver-sound"
  json_holds '.programs == 300 and .vacuous < .programs / 2'
  exits 0 "$wavefence" fuzz --mcpu gfx942 --minimize-corpus --json --out "$scratch/$driver-sound"
  json_holds '.corpus > 8'
done

# Both drive the generators of kernels too, and leave no recipe behind.
needs llc-22
printf '#!/bin/sh\nllc-22 "$@" | sed /s_wait_dscnt/d\n' >"$scratch/llc"
chmod +x "$scratch/llc"
for driver in libfuzzer afl; do
  out=$scratch/$driver-kernels
  exits 1 "$wavefence" fuzz --driver "$driver" --programs isa --llc "$scratch/llc" --mcpu gfx1200 --seed 1 --jobs 1 \
    --runs 24 --out "$out" --json
  json_holds '.error == null and any(.findings[]; .signature == "hazard:lds")'
  [[ -z $(find "$out/findings" -name min.litmus) ]] || fail "$driver judged a litmus test"
  if grep -rq '^kernels ' "$out/corpus"; then fail "$driver left a recipe"; fi
done

# The features of the assembly have places of their own in AFL++'s map.
stats=$scratch/afl/afl/job0/fuzzer_stats
awk '$1 == "total_edges" { all = $3 } $1 == "edges_found" { found = $3 }
  END { exit !(all > 65536 && found > 0 && found * 10 < all) }' "$stats" || fail "the map is folded: $(grep edges "$stats")"

for pair in litmus:litmus assembly:waits yaml:proposals; do
  mkdir "$scratch/$pair"
  exits 0 "$home/wavefence-fuzz-readers" "--reader=${pair%:*}" -seed=1 -runs=500 \
    "-artifact_prefix=$scratch/" "$scratch/$pair" "corpus/${pair#*:}"
  complains 'Done 500 runs'
done
