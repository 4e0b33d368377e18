#!/bin/bash
# `audit` on cases drawn from real kernels and public reports: corpus/audit.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs python3 llvm-mc-22 llvm-strip-22 ld.lld-22 clang-22
cp -r corpus/audit "$scratch/cases"
(cd "$scratch/cases" && sh prepare.sh)

# Output stays in proportion to the code.
for count in 100 400; do
  sh corpus/audit/many-dmas.sh $count >"$scratch/dmas.s"
  exits 1 "$wavefence" audit --strict --json "$scratch/dmas.s"
  size[count]=$(wc -c <"$scratch/out")
done
((size[400] < 5 * size[100])) || fail "${size[100]} bytes grew to ${size[400]}"

exits 0 "$wavefence" audit corpus/audit/lds-write-over-barrier.s
prints "the other wave's access: ds_read"

follows_table "$scratch/cases"
