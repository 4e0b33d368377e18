#!/usr/bin/env bash
# What `validate` reads and prints, and the folders that it writes.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs llc-22 clang-22 llvm-reduce-22 jq
cp -r corpus/validate "$scratch/cases"
cd "$scratch/cases"
validate() { "$wavefence" validate --llc llc-22 "$@"; }

# RUN lines give targets and flags, and are never run.
exits 0 validate shapes/run-lines.ll --json
json_holds '[.results[] | select(.mcpu) | [.run_line, .mcpu]] == [[1, "gfx1030+cumode"], [2, "gfx900"]]'
json_holds '.results[1].llc_flags == ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-O0"]'
json_holds '.skipped == 5 and .padded == 2 and .sound == 2'
[[ ! -e ran ]] || fail "a RUN line was run"
exits 0 validate shapes/run-lines.ll --mcpu gfx1100
prints "judged as if a store came before"
exits 1 validate shapes/run-lines.ll --mcpu gfx1100 --llc-args -amdgcn-skip-cache-invalidations

# A finding shows the source's lines, the code between them, a repair and a witness.
exits 1 validate barrier-in-loop.hip --mcpu gfx942
prints "barrier-in-loop.hip:17: the LDS store"
prints "tile[i & 1][t] = sum + i;"
prints "+   s_waitcnt lgkmcnt(0)"
prints "Litmus witness"
exits 1 validate barrier-in-loop.hip --mcpu gfx942 --sarif
json_holds '.runs[0].results[0].locations[0].physicalLocation |
  .artifactLocation.uri == "barrier-in-loop.hip" and .region.startLine == 6'
exits 1 validate barrier-in-loop.hip --mcpu gfx942 --format markdown
prints '```diff'
EDIT=/vscnt/d exits 1 "$wavefence" validate shapes/debug-info.ll --llc shapes/edited.sh --json
json_holds '[.findings[0].ends[] | [.line, .source_file, .source_line]] ==
  [[7, "publish.hip", 11], [8, "publish.hip", 12]]'
exits 0 validate lock.hip shapes/publish.cl --mcpu gfx1100 --json
json_holds '.vacuous == 0 and .obligations.held > 20'
printf 'kernel void k(void) { barrier(CLK_LOCAL_MEM_FENCE); }\n' >library.cl
exits 0 validate library.cl --mcpu gfx1100 --clang-args -nogpulib --json
json_holds '.results[0].functions[0] | .vacuous and .outside_callee == "_Z7barrierj"'
llvm-as-22 publish.ll -o publish.bc
exits 1 validate publish.bc --mcpu gfx942

# A finding names its pass, and symptoms with one explanation are one finding.
exits 1 validate publish.ll release-in-loop.mir buffer_poll.ll --mcpu gfx942 --json
json_holds '[.findings[].pass] == ["si-insert-waitcnts", "si-insert-waitcnts", "amdgpu-lower-buffer-fat-pointers"]'
EDIT=/S_WAITCNT/d exits 1 "$wavefence" validate shapes/orderings.mir --llc shapes/edited.sh --json
json_holds '[.findings[].pass] == ["si-memory-legalizer"]'
"$wavefence" lower "$OLDPWD/corpus/regressions/buffer-acquire-moved.litmus" --llc llc-22 --emit ll >buffer.ll
exits 1 validate buffer.ll buffer_poll.ll --mcpu gfx942 --json
json_holds '(.findings | length) == 1 and ([.findings[0].places[].signature] | unique | length) == 2'

# One fault is one finding, and a bad file does not stop the others.
mkdir -p folder/inner
cp publish.ll folder/
cp publish.ll folder/inner/AGAIN.LL
printf '; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %%s\ndefine void @f() {\n  what\n}\n' >folder/bad.ll
exits 1 validate folder --json --jobs 2
json_holds '(.findings | length) == 1 and .findings[0].count == 2 and .functions == 4'
json_holds '.errors[0].message | startswith("folder/bad.ll:3:3: error: llc-22 cannot read this: expected instruction opcode")'
exits 2 validate folder/bad.ll spin_lock.ll --mcpu gfx1030
prints "spin_lock.ll"
exits 2 validate spin_lock.ll
complains "name a target with --mcpu"
exits 2 validate absent.ll
exits 2 validate publish.ll --function absent
exits 2 validate shapes/debug-info.ll --mcpu gfx942
complains 'its "target-cpu" is gfx1100'
exits 2 "$wavefence" check publish.ll
complains "wavefence validate"

# An llc that fails, or hides its machine IR, gives no verdict.
printf '#!/bin/sh\nllc-22 "$@" 2>/dev/null\n' >silent.sh
chmod +x silent.sh
exits 3 "$wavefence" validate spin_lock.ll --mcpu gfx1030 --llc ./silent.sh
EDIT=d exits 3 "$wavefence" validate spin_lock.ll --mcpu gfx1030 --llc shapes/edited.sh

# Against a baseline, only what is newly broken counts.
EDIT=/gl1_inv/d exits 1 "$wavefence" validate shapes/control.ll --mcpu gfx1030 --llc shapes/edited.sh --baseline llc-22 --json
json_holds '[.findings[].signature] == ["invalidate:load"] and [.shared[].signature] == ["wait:store"]'
EDIT=/gl1_inv/d exits 0 validate shapes/control.ll --mcpu gfx1030 --baseline shapes/edited.sh --json
json_holds '[.fixed[].signature] == ["invalidate:load"]'

# A reproducer is cut down, and needs no flags.
exits 1 validate shapes/control.ll --mcpu gfx942 --function release_after_call --out out --time 20
exits 1 validate release-in-loop.mir --out out
folder=out/findings/wait-writeback
exits 1 "$wavefence" validate $folder/repro.ll
[[ $(grep -c '^define' $folder/repro.ll) == 1 ]] || fail "repro.ll has other functions"
lacks $folder/repro.ll null
exits 1 "$wavefence" check $folder/witness.litmus --asm $folder/witness.s
json_holds '.format == 1 and .signature == "wait:writeback"' $folder/finding.json
exits 1 "$wavefence" validate out/findings/wait-lds-in-loop/repro.mir

# A file as an editor saves it reads like a clean one.
for file in publish.ll release-in-loop.mir dma-lost-to-tbaa.hip; do
  exits 1 validate $file --mcpu gfx942
  mv "$scratch/out" "$scratch/clean"
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' $file; } >saved && mv saved $file
  exits 1 validate $file --mcpu gfx942
  cmp -s "$scratch/clean" "$scratch/out" || fail "CRLF and a BOM change the result of $file"
done
