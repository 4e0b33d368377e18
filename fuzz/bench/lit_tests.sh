#!/bin/bash
# Whether each regression test's lit test fails on llc-22, and passes on every
# release and under every pass switch that `check` calls sound.
#
#   fuzz/bench/lit_tests.sh WAVEFENCE [TEST...]
#
# It tries each llc-N on PATH. Exits 1 if a lit test is wrong.
set -euo pipefail
wavefence=$(readlink -f "$1")
cd "$(dirname "$0")/../../corpus/regressions"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

switches=(-O0 -O1 -amdgpu-load-store-vectorizer=0 -disable-machine-sink
  '-enable-misched=0 -enable-post-misched=0' -amdgpu-scalarize-global-loads=0
  -amdgpu-waitcnt-forcezero -global-isel=0 -enable-amdgpu-aa=0)
sound=0 wrong=0

complain() {
  echo "WRONG: $*"
  wrong=$((wrong + 1))
}

# passes FOLDER LLC FLAGS runs the folder's lit test.
passes() {
  local flags
  read -ra flags <<<"$(sed -n 's/^; RUN: llc \(.*\) < %s.*/\1/p' "$1/repro.ll") $3"
  [[ $2 != llc-14 ]] || flags+=(-opaque-pointers)
  [[ $3 != -O* && $3 != -global-isel* ]] ||
    mapfile -t flags < <(printf '%s\n' "${flags[@]}" | grep -v -- "^${3:0:2}" && echo "$3")
  "$2" "${flags[@]}" "$1/repro.ll" -o - | FileCheck-22 "$1/repro.ll"
} >/dev/null 2>&1

# try TEST MCPU LLC FLAGS: the lit tests must pass, and also on the whole program.
try() {
  local folder code=0 with=("$1.litmus" --mcpu "$2" --llc "$3" --llc-args "$4")
  "$wavefence" check "${with[@]}" --brief >/dev/null 2>&1 || code=$?
  [[ $code != 1 || -n $4 ]] || unsound+=" ${3#llc-}"
  ((code == 0)) || return 0
  sound=$((sound + 1))
  "$wavefence" lower "${with[@]}" >"$scratch/whole.s"
  for folder in "$scratch/$1"/findings/*; do
    passes "$folder" "$3" "$4" || complain "$1 fails on $3 $4"
    FileCheck-22 "$folder/repro.ll" <"$scratch/whole.s" >/dev/null 2>&1 ||
      complain "$1 fails on the whole program from $3 $4"
  done
}

while IFS=, read -r test mcpu _; do
  (($# == 1)) || [[ " ${*:2} " == *" $test "* ]] || continue
  "$wavefence" check "$test.litmus" --mcpu "$mcpu" --llc llc-22 --out "$scratch/$test" >/dev/null || true
  for folder in "$scratch/$test"/findings/*; do
    if [[ ! -d $folder ]] || passes "$folder" llc-22 ''; then complain "$test passes on llc-22"; fi
  done
  unsound=
  for release in {14..21}; do
    if command -v "llc-$release" >/dev/null; then try "$test" "$mcpu" "llc-$release" ''; fi
  done
  for switch in "${switches[@]}"; do try "$test" "$mcpu" llc-22 "$switch"; done
  echo "$test on $mcpu is unsound in:$unsound 22"
done < <(tail -n +2 expected.csv)

echo "$sound sound cases; $wrong wrong."
((sound > 0 && wrong == 0))
