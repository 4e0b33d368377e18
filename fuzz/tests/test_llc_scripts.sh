#!/bin/bash
# Scripts in llc's place: those that fail are never a pass, and those that edit
# the assembly are judged by what they print.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
test=corpus/litmus/message-passing.litmus
llc="$scratch/my llc; true"

# script VERSION BODY
script() {
  # shellcheck disable=SC2016 # the script expands it
  printf '#!/bin/sh\n[ "$1" = --version ] && exec echo "%s"\n%s\n' "$1" "$2" >"$llc"
  chmod +x "$llc"
}
check() { "$wavefence" check $test --mcpu gfx1030 --llc "$llc" "$@"; }

exits 2 check
complains 'is not an executable file'
script 'gcc 12' ''
exits 2 check
complains 'is no llc'
script 'LLVM version 13.0.1' ''
exits 2 check
complains 'needs LLVM 14 or later'
script 'LLVM version 22.1.0 Registered Targets: x86' ''
exits 2 check
complains 'without the AMDGPU target'

script 'LLVM version 22.1.0' 'kill -KILL $$'
exits 3 check
prints 'crashed (signal 9)'
exits 3 "$wavefence" lower $test --llc "$llc"
script 'LLVM version 22.1.0' 'sleep 600'
exits 3 "$wavefence" check $test --llc "$llc" --llc-time 2
prints 'stopped at its time limit'
prints 'was not run again'
script 'LLVM version 22.1.0' 'echo hello'
exits 3 check
prints 'not AMDGPU assembly'
script 'LLVM version 22.1.0' 'true'
exits 3 check
prints 'printed nothing'

needs llc-22
script 'AMD LLVM version 23.0.0git' 'llc-22 "$@"'
exits 0 check
script 'LLVM version 22.1.0' 'llc-22 "$@" | grep -v buffer_gl0_inv'
exits 1 check
