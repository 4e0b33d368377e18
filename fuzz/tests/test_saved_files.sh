#!/usr/bin/env bash
# Each kind of input, saved as editors and reviews save it, gives the result of
# the clean file.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs iconv
test=corpus/litmus/release-in-loop.litmus
saved="$scratch/café été"

crlf() { sed 's/$/\r/'; }
bom() { printf '\xef\xbb\xbf' && cat; }
utf16() { crlf | iconv -f UTF-8 -t UTF-16; }
utf16_big_endian() { printf '\xfe\xff' && iconv -f UTF-8 -t UTF-16BE; }
no_break_spaces() { sed 's/ /\xc2\xa0/g'; }
no_last_newline() { printf %s "$(cat)"; }
trailing_blanks() { sed 's/$/ /' && echo && echo; }
tabs() { sed 's/  /\t/g'; }
ways=(crlf bom utf16 utf16_big_endian no_break_spaces no_last_newline trailing_blanks)

# same_result CODE FILE WAYS COMMAND... runs the command on each saved form.
same_result() {
  local way
  cp "$2" "$saved"
  exits "$1" "$wavefence" "${@:4}" "$saved"
  mv "$scratch/out" "$scratch/clean"
  for way in "${ways[@]}" $3; do
    "$way" <"$2" >"$saved"
    exits "$1" "$wavefence" "${@:4}" "$saved"
    cmp -s "$scratch/clean" "$scratch/out" || fail "$way changes the result of $2"
  done
}

comments() { printf '// née\n(* a\n b *)\n' && cat; }
semicolons() { sed '/store\|load/s/$/;/'; }
capitals() { sed -E '1,2!s/\b(store|load|release|acquire|agent|repeat|global|exists)\b/\U&/g'; }
other_spellings() { sed -E 's/monotonic/relaxed/; s/(release|acquire) agent/\1 syncscope("agent")/'; }
same_result 1 $test "tabs comments semicolons capitals other_spellings" check --mcpu gfx900 --design llvm-22

"$wavefence" lower $test --mcpu gfx900 --design llvm-22 >"$scratch/code.s"
upper_case_mnemonics() { sed -E 's/^\t([a-z_0-9]+)( |$)/\t\U\1\2/'; }
same_result 1 "$scratch/code.s" upper_case_mnemonics check $test --asm
sed '/s_waitcnt/d' "$scratch/code.s" >"$scratch/hazards.s"
same_result 1 "$scratch/hazards.s" upper_case_mnemonics audit

same_result 0 corpus/designs/examples/deferred-invalidate.yaml "" lower $test --mcpu gfx942 --design
