#!/bin/bash
# What `audit` prints for CI: a report for each wait, names, lines and baselines.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq llvm-mc-22
cp corpus/audit/one-wait-many-reports.s "$scratch/many.s"
cd "$scratch"
kernel() { printf '%s\n' '.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"' "${@:2}" s_endpgm >"$1"; }
read_into() { echo "ds_read_b32 v$1, v0"; }
use() { echo "v_mov_b32 v9, v$1"; }

# reports FILE FILTER: the findings are so, and their repairs leave none.
reports() {
  exits 1 "$wavefence" audit --json "$1"
  json_holds ".findings | $2"
  jq -r '.findings[].repairs[] | "\(.before.line)i \(.insert)"' out >repairs.sed
  exits 0 "$wavefence" audit --strict - < <(sed -f repairs.sed "$1")
}
reports many.s 'map([.consumers, .repair]) == [[8, "s_waitcnt lgkmcnt(0)"]]'
exits 1 "$wavefence" audit many.s
prints "the last of 8 consumers"
prints "1 hazard,"
kernel k.s k: "$(read_into 1)" "$(read_into 2)" "$(read_into 3)" "$(use 1)" "$(read_into 4)" "$(use 2)"
reports k.s 'map([.consumers, .repair]) == [[2, "s_waitcnt lgkmcnt(1)"]]'
kernel k.s k: "$(read_into 1)" "$(use 1)" "$(read_into 2)" "$(use 2)"
reports k.s 'length == 2'
kernel k.s k: "$(read_into 1)" 's_cbranch_scc1 .L1' "$(use 1)" s_endpgm .L1: "$(use 1)"
reports k.s 'map([.consumers, (.repairs | length)]) == [[2, 2]]'
kernel k.s k: "$(read_into 1)" "$(read_into 2)" 's_cbranch_scc1 .L1' "$(use 1)" .L1: "$(use 2)"
reports k.s 'length == 2'
printf '%s\n' '.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"' k: 's_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2' \
  'v_mov_b32 v'{1,2}', 0' 'ds_store_b32 v0, v'{1,2} s_endpgm >k.s
reports k.s 'map(.consumers) == [2]'

# Names and source lines, from text and from an object.
name=_Z5scalePDF16_i
kernel lines.s '.file 1 "/work" "scale.hip"' $name: '.loc 1 7 0' "$(read_into 1)" '.loc 1 9 0' "$(use 1)"
llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -g -filetype=obj many.s -o lines.o
exits 1 "$wavefence" audit lines.s
prints "(in scale(_Float16*, int),"
prints "v_mov_b32 v9, v1 ; from /work/scale.hip:9"
exits 1 "$wavefence" audit --json lines.s
json_holds ".findings[0] | .function == \"$name\" and .producer.source_line == 7"
exits 1 "$wavefence" audit --sarif lines.o
json_holds '.runs[0].results[0].locations[0].physicalLocation |
  .artifactLocation.uri == "many.s" and .region.startLine == 15'

# A baseline outlasts moved lines, and hides nothing new.
kernel k.s k: "$(read_into 1)" "$(use 1)" s_endpgm odd: v_invented
exits 1 "$wavefence" audit --json k.s many.s
cp out baseline.json
sed -i '1i ; a new line' k.s many.s
exits 0 "$wavefence" audit --baseline baseline.json k.s many.s
prints "10 left out"
cp many.s copy.s
exits 0 "$wavefence" audit --baseline baseline.json copy.s
exits 1 "$wavefence" audit --baseline baseline.json many.s copy.s
prints "copy.s:16: error"
kernel k.s k: "$(read_into 1)" "$(use 1)" "$(read_into 1)" "$(use 1)"
exits 1 "$wavefence" audit --json --baseline baseline.json k.s
json_holds '.totals.hazards == 1 and .in_baseline == 1'
echo '{"format": 1}' >other.json
for file in other.json absent.json k.s; do
  exits 2 "$wavefence" audit --baseline $file k.s
  complains $file
done
