#!/bin/bash
# What the hardware model makes of words, lanes, asynchronous copies, barriers and spin loops.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh

test=$scratch/test.litmus

# program LOCATIONS THREAD... writes a test. A thread is "SEAT: STATEMENTS".
program() {
  local number=0 thread
  {
    printf 'AMDGPU test\n{ %s; }\n' "$1"
    for thread in "${@:2}"; do
      printf 'P%d @ agent 0, %s {\n%s\n}\n' $((number++)) "${thread%%:*}" "${thread#*:}"
    done
  } >"$scratch/body"
  cp "$scratch/body" "$test"
}
# answers ANSWER TARGET STATE
answers() {
  { cat "$scratch/body" && echo "exists ($3)"; } >"$test"
  exits "$([[ $1 == reachable ]] && echo 1 || echo 0)" "$wavefence" check "$test" --condition --mcpu "$2"
  prints "state is $1"
}
# damaged TARGET SED-SCRIPT SIGNATURE: the code is sound, and is not after the edit.
damaged() {
  exits 0 "$wavefence" check "$test" --mcpu "$1"
  lacks "$scratch/out" vacuous
  "$wavefence" lower "$test" --mcpu "$1" | sed "$2" >"$scratch/damaged.s"
  exits 1 "$wavefence" check "$test" --asm "$scratch/damaged.s"
  prints "Cause: $3"
}

# The halves of a wide access come apart either way, and the words of an aligned pair do not.
for target in gfx942 gfx1250; do
  program 'global a[4]' 'wg 0: store b128 a[0], 1' 'wg 1: r0 = load b128 a[0]'
  answers reachable $target '1:r1=1 /\ 1:r2=0'
  answers reachable $target '1:r1=0 /\ 1:r2=1'
  program 'global a[2]' 'wg 0: store monotonic agent b64 a[0], 1' 'wg 1: r0 = load monotonic agent b64 a[0]'
  answers unreachable $target '1:r0=1 /\ 1:r1=0 \/ 1:r0=0 /\ 1:r1=1'
  answers reachable $target '1:r0=1 /\ 1:r1=1'

  # Lanes have no order within an instruction, and keep that of their instructions.
  for space in global local; do
    program "$space x = 9" 'wg 0, lanes 2: store monotonic workgroup x, lane; r0 = load monotonic workgroup x'
    answers reachable $target 'x=0'
    answers reachable $target 'x=1'
    answers unreachable $target '0.0:r0=9 \/ 0.1:r0=9 \/ 0.0:r0=0 /\ 0.1:r0=1'
  done
done

# A wide access counts once.
program 'global a[4], x, flag' 'wg 0: store monotonic agent x, 1; store b128 a[0], 1; wait vmcnt(1); store monotonic agent flag, 1' \
  'wg 1: r0 = load acquire agent flag; r1 = load monotonic agent x; r2 = load a[0]'
answers unreachable gfx942 '1:r0=1 /\ 1:r1=0'
answers reachable gfx942 '1:r0=1 /\ 1:r2=0'

# Copies into LDS complete in order, but not with copies out of it.
program 'global x = 1, y = 1; local a, b' 'wg 0: dma async a, x; dma async b, y; wait asynccnt(1); r0 = load a; r1 = load b'
answers unreachable gfx1250 '0:r0=0'
answers reachable gfx1250 '0:r1=0'
program 'global x = 1, y = 1; local a, b' 'wg 0: dma async a, x; dma async y, b; wait asynccnt(1); r0 = load a'
answers reachable gfx1250 '0:r0=0'
prints "+   s_wait_asynccnt"

# A copy out of LDS reads it until it completes, and stands outside the order of ds instructions.
program 'global x; local a' 'wg 0: store a, 1; dma async x, a; store a, 2'
answers reachable gfx1250 'x=2'
program 'global x; local a' 'wg 0: store a, 1; wait dscnt(0); dma async x, a; asyncmark; wait asyncmark(0); store a, 2'
damaged gfx1250 /s_wait_asynccnt/d wait:dma
damaged gfx1250 /s_wait_dscnt/d wait:lds
program 'global x, flag; local a' \
  'wg 0: store a, 1; wait dscnt(0); dma async x, a; asyncmark; wait asyncmark(0); store release agent flag, 1' \
  'wg 1: r0 = load acquire agent flag; r1 = load x'
damaged gfx1250 /s_wait_asynccnt/d wait:dma

# What lies between a signal and its wait is not ordered, until the next barrier.
reader='wg 0: barrier; fence acquire workgroup; r0 = load a; r1 = load b; barrier; fence acquire workgroup; r2 = load b'
program 'local a, b' \
  'wg 0: store a, 1; fence release workgroup; barrier signal; store b, 1; fence release workgroup; barrier wait; barrier' "$reader"
answers unreachable gfx1200 '1:r0=0 \/ 1:r2=0'
answers reachable gfx1200 '1:r1=0'

# The cluster's barrier holds each wave of a cluster, and no other.
reader='barrier cluster; fence acquire agent; r0 = load x'
program 'global x' 'cluster 0, wg 0: barrier cluster' 'cluster 0, wg 0: store x, 1; fence release agent; barrier cluster' \
  "cluster 0, wg 1: $reader" "cluster 0, wg 1: $reader" "cluster 1, wg 2: $reader"
answers unreachable gfx1250 '2:r0=0 \/ 3:r0=0'
answers reachable gfx1250 '4:r0=0'

# A spin loop must see its flag, in an array too.
program 'global flags[2], data' 'wg 0: store data, 1; store release agent flags[1], 1' \
  'wg 1: do { r0 = load acquire agent flags[1] } while r0 = 0; r1 = load data'
damaged gfx942 /buffer_inv/d invalidate:load
damaged gfx942 '/global_load/s/ sc1//' scope:load

# A test in which no run ends asks nothing.
program 'global a, b' 'wg 0: do { r0 = load acquire agent a } while r0 = 0; store release agent b, 1' \
  'wg 1: do { r0 = load acquire agent b } while r0 = 0; store release agent a, 1'
exits 0 "$wavefence" check "$test" --mcpu gfx942
prints "vacuous: no run ends"
complains "no run of the test ends"
answers unreachable gfx942 'a=0'
prints "vacuous: no run ends"
