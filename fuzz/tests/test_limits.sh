#!/usr/bin/env bash
# Each limit of docs/formats.md, under a cap on memory and CPU time: input at the
# limit is read, and input past it exits 2 and names the file and the limit.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
sound=corpus/litmus/message-passing.litmus
file=$scratch/large

capped() { (ulimit -v $((512 << 10)) -t 2 && exec "$wavefence" "$@"); }
times_over() { local n; for ((n = 0; n < $1; n++)); do echo "${2//@N/$n}"; done; }
one_thread() { echo "AMDGPU large" && echo "{ global x; }" && echo "P0 @ agent 0, wg 0 {" && cat && echo "}"; }

threads() { echo "AMDGPU large" && echo "{ global x; }" && times_over "$1" "P@N @ agent 0, wg 0 { store x, 1 }"; }
locations() { echo "AMDGPU large" && echo "{" && times_over "$1" "global x@N;" && echo "} P0 @ agent 0, wg 0 { store x0, 1 }"; }
statements() { times_over "$1" "store x, 1" | one_thread; }
nesting() { { echo "r0 = load x" && times_over "$1" "if r0 = 0 {" && echo "store x, 1" && times_over "$1" "}"; } | one_thread; }
trips() { echo "repeat $1 { store x, trip }" | one_thread; }
choices() { times_over "$1" "if choice { store x, 1 }" | one_thread; }

refused() {
  exits 2 capped "${@:2}"
  complains "$file"
  complains "$1"
}

while read -r what limit; do
  grep -qiE "^\| [^|]*${what}[^|]* \| $limit\b" docs/formats.md || fail "docs/formats.md has another limit on $what"
  "$what" "$limit" >"$file"
  exits 0 capped lower "$file" --mcpu gfx942
  "$what" $((limit + 1)) >"$file"
  refused "limit of $limit" check "$file"
  "$what" 20000 >"$file"
  refused "limit of" check "$file"
done <<'END'
threads 32
locations 64
statements 512
nesting 8
trips 64
choices 8
END

echo "repeat 64 { repeat 64 { repeat 64 { store x, 1 } } }" | one_thread >"$file"
refused 4096 check "$file"
{ statements 1 && printf 'exists %s x=1' "$(times_over 20000 '(' | tr -d '\n')"; } >"$file"
refused 200 model "$file"

# Sparse files, which take no room on the disk.
truncate -s 2G "$file"
refused "1 MiB" check "$file"
refused "$((256 << 10))" check $sound --design "$file"
refused "256 MiB" check $sound --asm "$file"
exits 2 capped check /dev/zero
complains "1 MiB"

# Aliases that would expand to 9^12 words, and nesting with no end.
{
  echo "format: 1" && echo "a0: &a0 [x]"
  for n in {1..12}; do echo "a$n: &a$n [$(times_over 9 "*a$((n - 1))" | paste -sd,)]"; done
} >"$file"
refused alias check $sound --design "$file"
{ echo -n "format: " && times_over 20000 "[" | tr -d '\n'; } >"$file"
refused nest check $sound --design "$file"

