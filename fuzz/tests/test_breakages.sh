#!/usr/bin/env bash
# A fault that looks like a known one is new, by the list and by a baseline.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq llc-22

exits 0 "$wavefence" bench breakages narrow-invalidate-in-loop --seed 1 --runs 400 --time 3600
prints 'Of 1, --known reported 1 and --baseline 1.'

# This test has a known fault on gfx942. The script takes a wait too, so both
# compilers get it wrong, and one has a second fault.
known=$PWD/corpus/known.yaml
for out in plain listed paired; do
  mkdir -p "$scratch/$out/corpus"
  cp corpus/regressions/writeback-before-acquire.litmus "$scratch/$out/corpus"
done
cd "$scratch"
cat >llc <<'END'
#!/bin/sh
llc-22 "$@" | sed '/s_waitcnt vmcnt(0)$/{N;/buffer_inv sc0 sc1/s/.*\n//}'
END
chmod +x llc
replay() { "$wavefence" fuzz --mcpu gfx942 --minimize-corpus --jobs 1 --json --out "$@"; }
exits 0 replay plain --llc llc-22 --known "$known"
json_holds '.unsound == 1'
exits 1 replay listed --llc ./llc --known "$known"
json_holds '.findings != [] and all(.findings[]; .fault | test("printed code lacks"))'
exits 1 replay paired --llc ./llc --baseline llc-22
json_holds '.findings != [] and all(.findings[]; .fault | test("printed code lacks"))'
