#!/bin/bash
# `bisect`: which compilers have a fault, and the pass that it names.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs llc-16 llc-19 llc-22 jq

exits 1 "$wavefence" check corpus/litmus/release-in-loop.litmus --llc llc-22 \
  --mcpu gfx900 --out "$scratch"
finding=$(echo "$scratch"/findings/*)
exits 1 "$wavefence" bisect "$finding" llc-16 llc-19 llc-22
prints 'The fault appears between llc-16 and llc-19.'
prints '-stop-after=si-insert-waitcnts'
exits 0 "$wavefence" bisect "$finding" llc-16
exits 2 "$wavefence" bisect "$finding" llc-16 no-such-llc
exits 2 "$wavefence" bisect "$finding"
exits 2 "$wavefence" bisect corpus/litmus/release-in-loop.litmus llc-22
complains --mcpu
exits 2 "$wavefence" bisect corpus/litmus/buffer-flag.litmus --mcpu gfx1030 llc-16

while read -r test mcpu llc pass; do
  exits 1 "$wavefence" bisect "corpus/litmus/$test.litmus" --mcpu "$mcpu" "$llc" --json
  json_holds ".compilers[0].pass == \"$pass\""
done <<'END'
message-passing gfx1030 llc-16 si-memory-legalizer
workgroup-then-agent gfx1030+cumode llc-19 si-memory-legalizer
writeback-not-awaited gfx942 llc-22 si-insert-waitcnts
buffer-dma-then-read gfx1030 llc-16 si-insert-waitcnts
dma-then-barrier gfx90a llc-19 si-memory-legalizer
buffer-flag gfx1030 llc-22 amdgpu-lower-buffer-fat-pointers
uniform-load-after-acquire gfx1030 llc-22 amdgpu-isel
END

# A fault that only the printed text has is no pass's, and is not the finding's.
printf '#!/bin/sh\nllc-16 "$@" | sed "s/ glc//"\n' >"$scratch/llc"
chmod +x "$scratch/llc"
exits 1 "$wavefence" bisect corpus/litmus/message-passing.litmus --mcpu gfx900 "$scratch/llc" --json
json_holds '.compilers[0] | .pass == null and (.evidence | test("printer"))'
exits 1 "$wavefence" bisect "$finding" "$scratch/llc" --json
json_holds '.compilers[0].result == "other-fault"'
