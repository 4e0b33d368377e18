#!/bin/bash
# Measures with gcov how many lines of the legalizer and of waitcnt insertion
# fuzzing reaches, and fails under 95%.
#
#   fuzz/bench/engine_coverage.sh [PROGRAMS [LLC]]
#
# It fuzzes `sound`, then designs that use the rest of the language, and then
# compares with LLC (llc-22), which alone brings calls and returns to the passes.
set -euo pipefail
cd "$(dirname "$0")/../.."
programs=${1:-20000}
llc=${2:-llc-22}
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT

cmake -G Ninja -S . -B "$build" -DCMAKE_BUILD_TYPE=Debug -DWAVEFENCE_TESTS=OFF \
  -DCMAKE_C_COMPILER=gcc -DCMAKE_C_FLAGS=--coverage -DCMAKE_C_FLAGS_DEBUG=-O0 >&2
cmake --build "$build" --target wavefence >/dev/null

# Exit code 1 is a finding, which is no concern here.
fuzz() {
  "$build/wavefence" fuzz --seed 1 --jobs 1 --out "$(mktemp -d -p "$build")" \
    "$@" >/dev/null 2>&1 || [[ $? == 1 ]]
}

# Prints a table row, and sets $reached and $lines.
count() {
  gcov --stdout "$build"/CMakeFiles/wf_{legalizer,waitcnt}.dir/engine/*/*.gcda |
    awk -F: '$3 == "Source" { file = $4; own = file ~ /(legalizer|waitcnt)\/.*\.c$/ }
      own && $1 ~ /[0-9#]/ { print ($1 ~ /#/ ? "missed" : "reached"), file ":" $2 + 0 }' \
      >"$build/lines"
  lines=$(wc -l <"$build/lines")
  reached=$(grep -c ^reached "$build/lines")
  echo "| $1 | $reached of $lines | $((reached * 1000 / lines / 10)).$((reached * 1000 / lines % 10))% |"
}

printf '| After fuzzing | Lines | Share |\n|---|--:|--:|\n'
fuzz --mcpu all,gfx1200+precise-memory --runs "$programs"
count sound
for design in llvm-22 fence-soft precise-memory-draft corpus/designs/examples/*; do
  fuzz --mcpu gfx942,gfx1250 --runs $((programs / 20)) --design "$design"
done
count 'and other designs'
"$build/wavefence" bench parity generated --runs $((programs / 10)) \
  --llc "$llc" >/dev/null
count 'and the differential'
printf '\nNot reached:\n'
sed -n "s|^missed $PWD/|- |p" "$build/lines"
((reached * 100 >= lines * 95))
