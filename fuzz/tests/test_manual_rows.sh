#!/usr/bin/env bash
# Each row that a rule of `sound` cites is in that table of LLVM 22's AMDGPUUsage.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq
manual=/usr/share/doc/llvm-22-doc/html/_sources/AMDGPUUsage.rst.txt
[[ -f $manual ]] || {
  echo "skipped: llvm-22-doc is absent"
  exit 77
}

# Prints "TABLE: instruction / ordering / scope / space" for all that rows cover.
awk '
  function cell(n,   text) {
    text = substr($0, starts[n], starts[n + 1] - starts[n])
    gsub(/^[ *-]+|[ *]+$/, "", text)
    return text
  }
  function finish(   scope, space) {
    for (scope in scopes) for (space in spaces) print table ": " head " / " scope " / " space
    delete scopes; delete spaces
  }
  /table:: AMDHSA Memory Model Code Sequences [^ ]+$/ { table = $NF; bars = 0 }
  table && /^ +====/ {
    starts[1] = index($0, "=")
    for (n = 1; n < 5; n++) starts[n + 1] = starts[n] + length($n) + 1
    if (++bars == 3) { finish(); table = "" }
    next
  }
  table && bars == 2 && !/^ +(\*\*|---)/ {
    if (cell(1)) { finish(); head = cell(1) " / " cell(2) }
    if (cell(3)) scopes[cell(3)]
    if (cell(4)) spaces[cell(4)]
  }' "$manual" >"$scratch/rows"
lacks "$scratch/rows" "GFX942: load atomic / release"

"$wavefence" design sound --json |
  jq -r '.rules[].source | "\(.manual[]): \(.row)"' >"$scratch/cited"
(($(wc -l <"$scratch/cited") > 40)) || fail "the rules cite too few rows"
while read -r row; do
  grep -qxE -- "$(sed -E 's/(\w+) or (\w+)/(\1|\2)/' <<<"$row")" "$scratch/rows" ||
    fail "the manual has no row '$row'"
done <"$scratch/cited"
