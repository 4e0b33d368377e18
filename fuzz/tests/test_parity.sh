#!/bin/bash
# A sample of `bench parity`, and proof that it can see a difference.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs llc-22

# The programs that were the same, in the last output.
same() { awk -F' *[|] *' '$2 == "all" { print $4 }' "$scratch/out"; }

exits 0 "$wavefence" bench parity matrix show --runs 25
prints '| all | 425 | 425 |'
exits 0 "$wavefence" bench parity generated show --runs 150 --mcpu gfx900,gfx1100,gfx1250
(($(same) >= 143)) || fail "only $(same) of 150 generated programs match"

exits 0 "$wavefence" bench parity corpus/litmus/writeback-not-awaited.litmus \
  --mcpu gfx942 --design sound
prints 'engine stronger: before global_store'

cat >"$scratch/llc" <<'END'
#!/bin/sh
llc-22 "$@" | sed 's/BUFFER_INV 16/BUFFER_INV 17/'
END
chmod +x "$scratch/llc"
exits 0 "$wavefence" bench parity show corpus/litmus/message-passing.litmus \
  --mcpu gfx942 --llc "$scratch/llc"
prints 'llc stronger'
prints 'llc     buffer_inv sc0 sc1'
