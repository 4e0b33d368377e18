#!/bin/bash
# The engine's code for each kind of statement computes what the source does, on
# every family: the oracles run it, and compare its outcomes.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq

# program NAME SETTINGS SEAT STATEMENTS
program() {
  printf 'AMDGPU %s\n%s\n{ global g[8] = 5, x = 2; local l[8] = 5; }\nP0 @ agent 0, wg 0%s {\n%s\n}\n' \
    "$1" "$2" "$3" "$4" >"$scratch/$1.litmus"
}

updates=(nand uinc_wrap udec_wrap usub_cond usub_sat fadd fsub fmax fmin fmaximum fminimum)
number=0
for pointer in '%s' 'flat(%s)' 'buffer(%s)' 'uniform(%s)'; do
  for array in g l; do
    [[ $array$pointer != l[bu]* ]] || continue
    # shellcheck disable=SC2059 # the pointer is a format
    at() { printf "$pointer" "${array}[$1]"; }
    ((number += 1))
    program "elements$number" '' '' "r0 = load x
      store $(at r0), 70000
      r1 = r0 + 100
      store $(at r1), 9
      repeat 2 { r2 = atomicrmw add monotonic $(at trip), trip }
      r3 = load b8 $(at 2)
      r4 = load b128 $(at 0)
      r5 = load b64 $(at 6)
      store b128 $(at 4), r3
      store b16 $(at 3), 65537
      r0, r8 = cmpxchg weak monotonic monotonic $(at r0), r0, 3"
    program "lanes$number" 'with form=call' ', lanes 3' "r0 = 2 - lane
      r1 = atomicrmw usub_sat monotonic $(at r0), lane
      do { r2 = r2 + 1 } while r2 <= lane
      if lane < 1 { r3 = r2 ^ 6 } else { if r0 >= 1 { r3 = r1 & 12 } else { r3 = r1 | 8 } }"
    body=''
    for i in "${!updates[@]}"; do
      operand=$((i < 5 ? 3 : 0x40400000))
      ((i != 5)) || body+="store monotonic $(at 1), $((0x40a00000))"$'\n'
      body+="r$i = atomicrmw ${updates[i]} monotonic $(at 1), $operand"$'\n'
    done
    program "updates$number" '' '' "$body"
  done
done
program copies '' '' 'r0 = load x
  store g[2], 7
  repeat 2 { dma l[trip], g[trip] }
  dma l[5], buffer(g[r0])
  r1 = load l[r0]
  r2 = load l[5]'
program async-copies '' ', lanes 2' 'r0 = lane + 1
  store g[r0], r0
  dma async l[lane], g[r0]
  asyncmark
  wait asyncmark(0)
  r1 = load l[lane]'

exits 0 "$wavefence" check "$scratch"/*.litmus --mcpu all
prints ' 0 unsound, 0 inconclusive'
