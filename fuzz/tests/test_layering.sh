#!/usr/bin/env bash
# The oracles and the reports cannot see how the engine lowers, and the engine
# sees nothing above it. This asks the compiler, with the flags of the build.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq nm
build=$(dirname "$wavefence")

# Prints the headers, of those given, that code in the folder can include.
reachable() {
  local flags header
  flags=$(jq -r --arg folder "$PWD/$1/" 'first(.[] | select(.file | startswith($folder))
    | select(.file | contains("/tests/") | not)).command' "$build/compile_commands.json")
  for header in "${@:2}"; do
    printf '#if __has_include("%s")\n%s\n#endif\n' "$header" "$header"
  done >"$scratch/probe.c"
  (cd "$build" && eval "${flags% -o *}" -E -P '"$scratch/probe.c"')
}

headers() { (cd "$1" && shift && for room; do echo "$room"/*.h; done); }
read -rd '' -a lowering < <(headers engine rules select legalizer waitcnt lower llc ir) || true
read -rd '' -a oracles < <(cd oracles && echo */*.h | tr " " "\n" | grep -v ^tests/) || true
read -rd '' -a above < <(headers fuzz pipeline generate reduce search campaign cli) || true

for folder in engine/*/ oracles/*/ reports/; do
  folder=${folder%/}
  case $folder in
  */tests) continue ;;
  engine/*) hidden=("${oracles[@]}" reports/finding.h) ;;
  oracles/*) hidden=("${lowering[@]}" program/program.h reports/finding.h) ;;
  reports) hidden=("${lowering[@]}" judge/judge.h solver/solver.h) ;;
  esac
  seen=$(reachable "$folder" base/arena.h "${hidden[@]}" "${above[@]}")
  [[ $seen == base/arena.h ]] || fail "$folder should reach base/arena.h alone of these, but reaches: $seen"
done

# Nor is there a way round: by a relative path, or by declaring a function.
if grep -rnE --include='*.[ch]' --exclude-dir=tests '#include *["<](/|[^">]*\.\./)' engine oracles reports fuzz; then
  fail "an include has a path that leaves its room"
fi
libraries() { for room; do echo "$build/libwf_$room.a"; done | xargs -d '\n' nm --format=posix; }
libraries rules select legalizer waitcnt lower llc ir | awk '$2 ~ /^[TDR]$/ { print $1 }' | sort -u >"$scratch/defined"
libraries verdict solver source hardware opcodes waits lane match judge differential reports |
  awk '$2 == "U" { print $1 }' | sort -u >"$scratch/used"
holds "$scratch/defined" wf_engine_lower
shared=$(comm -12 "$scratch/defined" "$scratch/used")
[[ -z $shared ]] || fail "an oracle or a report calls the engine: $shared"

nm "$wavefence" >"$scratch/symbols"
holds "$scratch/symbols" wf_command_bench
lacks "$scratch/symbols" wf_bench_

# Families are told apart by their rows, and operations have no order.
if grep -rnE --include='*.[ch]' --exclude-dir=tests \
  ' ([=!]=|[<>]=?) WF_GFX|operation [<>]=? WF_[A-NP-Z]' engine fuzz/{generate,audit}; then
  fail "code compares a family, or the order of operations"
fi

# Static libraries link without complaint when two define one name.
twice=$(nm --format=posix --defined-only --extern-only "$build"/libwf_*.a | awk 'NF > 2 && seen[$1]++ == 1 { print $1 }')
[[ -z $twice ]] || fail "two rooms define: $twice"

if grep -rlE --include='*.[ch]' --exclude-dir=tests --exclude-dir=solver 'z3\.h|z3_context\.h' engine oracles reports fuzz; then
  fail "only oracles/solver may call Z3"
fi
