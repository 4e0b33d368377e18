#!/usr/bin/env bash
# The command line: help, versions, spellings of options, and suggestions.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
test=corpus/litmus/message-passing.litmus

exits 2 "$wavefence"
complains Commands:
exits 0 "$wavefence" --version
prints "wavefence "
exits 2 "$wavefence" chekc
complains "did you mean 'check'?"
exits 2 "$wavefence" --mcpu gfx942 check
complains "expected a command"

exits 0 "$wavefence" --help
mapfile -t commands < <(sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p' "$scratch/out")
sources=(fuzz/cli/command_*.c)
((${#commands[@]} == ${#sources[@]})) || fail "--help does not list every command"
for command in "${commands[@]}"; do
  exits 0 "$wavefence" "$command" --help
  prints Examples:
  prints "  wavefence $command"
  exits 0 "$wavefence" "$command" --version
  exits 2 "$wavefence" "$command" --jsno
  complains "did you mean '--json'?"
done

for spelling in "--mcpu gfx942" --mcpu=gfx942 -mcpu=gfx942 "--mcpu gfx942 --mcpu gfx942"; do
  # shellcheck disable=SC2086 # each spelling is several words
  exits 0 "$wavefence" check $spelling -- $test
  [[ $(<"$scratch/out") == "$test: gfx942: sound" ]] || fail "$spelling"
done

refuses() {
  exits 2 "$wavefence" check $test "${@:2}"
  complains "$1"
}
refuses "needs a value" --mcpu
refuses "needs a value" --out --json
refuses "takes no value" --json=yes
refuses "did you mean" --mcpu gfx924
refuses "did you mean 'native'" --solver nativ
refuses "did you mean 'issue-order'" --assume no-issue-ordr
for time in 0 -1 nan inf soon 5x ""; do refuses "expected a time" --time "$time"; done
exits 0 "$wavefence" check $test --mcpu gfx942 --time 1.5m
exits 2 "$wavefence" bench nosuch
complains "no benchmark"
exits 0 "$wavefence" bench
prints parity
exits 2 "$wavefence" bench generator --runs none
complains "takes a whole number"
cp "$wavefence" "$scratch/alone"
exits 2 "$scratch/alone" bench
complains "wavefence-bench: No such file"

# shellcheck disable=SC2016 # for the inner shell
exits 2 bash -c '"$wavefence" --help >/dev/full'
complains "cannot write"

# Colour is for terminals that have not refused it. script(1) provides one.
escape=$'\033['
exits 0 "$wavefence" check $test --mcpu gfx942 --color always
prints "$escape"
in_terminal=(script -qec "\"\$wavefence\" check $test --mcpu gfx942" /dev/null)
exits 0 env TERM=xterm NO_COLOR= "${in_terminal[@]}"
prints "$escape"
exits 0 env TERM=xterm NO_COLOR=1 "${in_terminal[@]}"
lacks "$scratch/out" "$escape"
