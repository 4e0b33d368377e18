#!/bin/bash
# Writes corpus/reports: for each fault of corpus/known.yaml, its report for
# LLVM's tracker, named after its test.
#
#   fuzz/bench/write_reports.sh WAVEFENCE
set -euo pipefail
wavefence=$(readlink -f "$1")
cd "$(dirname "$0")/../../corpus"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# report NOTE TEST prints it, for the first target that shows the fault.
report() {
  local target finding command
  for target in gfx942 gfx1030 gfx900 gfx1200 gfx1250 gfx700; do
    rm -rf "$scratch/out"
    command=(check --mcpu "$target")
    [[ $2 == *.litmus ]] || command=(reduce) # IR and MIR name their own target
    "$wavefence" "${command[@]}" "$2" --llc llc-22 --out "$scratch/out" &>/dev/null || true
    for finding in "$scratch"/out/findings/*/finding.json; do
      if [[ -f $finding && $(jq -r .title "$finding") == "$1" ]]; then
        cat "${finding%/*}/issue.md"
        return
      fi
    done
  done
  echo "no target shows: $1" >&2
  return 1
}

mkdir "$scratch/reports"
while read -r note && read -r test; do
  report "$note" "$test" >"$scratch/reports/$(basename "${test%.*}").md"
done < <(sed -n 's/^  - note: //p; s/^    test: //p' known.yaml)
rm -rf reports
mv "$scratch/reports" reports
