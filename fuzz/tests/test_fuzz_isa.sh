#!/usr/bin/env bash
# Kernels of IR and MIR go through the whole search: their findings are small,
# `validate` rejects them, and every command takes their folders.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq llc-22

exits 2 "$wavefence" fuzz --programs isa
complains "--programs isa needs --llc"
exits 2 "$wavefence" fuzz --programs iza --llc llc-22
complains "did you mean 'isa'"

cat >"$scratch/llc" <<'SCRIPT'
#!/bin/sh
llc-22 "$@" | sed '/s_wait_dscnt/d'
SCRIPT
chmod +x "$scratch/llc"
campaign=$scratch/campaign
fuzz() { "$wavefence" fuzz --programs isa --mcpu gfx1200 --seed 1 --jobs 1 --json "$@"; }

exits 1 fuzz --llc "$scratch/llc" --baseline llc-22 --runs 24 --out "$campaign"
json_holds '.programs == 24 and all(.findings[]; .statements <= 12)'
json_holds 'any(.findings[]; .fault == "the printed code lacks the wait on dscnt that guards a register or LDS")'
folder=$campaign/$(jq -r 'first(.findings[] | select(.signature == "hazard:lds")).folder' "$scratch/out")
test=$folder/$(jq -r .test_file "$folder/finding.json")
exits 1 "$wavefence" validate "$test" --llc "$scratch/llc" --brief
exits 0 "$wavefence" validate "$test" --llc llc-22 --brief

exits 1 "$wavefence" bisect "$folder" llc-22 "$scratch/llc" --json
json_holds '[.compilers[].result] == ["sound", "has-fault"] and .pass == null'
exits 0 "$wavefence" report "$campaign"
json_holds '[.runs[].results[].locations[].physicalLocation.artifactLocation.uri] | all(test("repro\\.(ll|mir)$"))' \
  "$campaign/report.sarif"

# Its own list silences the same search, and a mended compiler retires the findings.
exits 0 fuzz --llc "$scratch/llc" --baseline llc-22 --runs 24 --known "$campaign/found.yaml" --out "$scratch/again"
json_holds '.findings == [] and (.known | map(.hits) | add) > 0'
exits 0 fuzz --llc llc-22 --runs 4 --out "$campaign"
json_holds '.resumed and .no_longer_reproducing != []'
[[ -d $campaign/gone/$(basename "$folder") ]] || fail "the finding was not retired"

# An alarm that its own file does not bear out is kept, and is no finding.
cat >"$scratch/llc" <<'SCRIPT'
#!/bin/bash
[[ $* == *-version* ]] && exec llc-22 "$@"
input=$(cat)
[[ $input == *RUN:* ]] && exec llc-22 "$@" <<<"$input"
llc-22 "$@" <<<"$input" | sed '/s_wait_dscnt/d'
SCRIPT
exits 3 fuzz --llc "$scratch/llc" --baseline llc-22 --runs 24 --out "$scratch/fickle"
json_holds '.findings == []'
holds "$(jq -r '.unconfirmed_alarms[0].path' "$scratch/out")/reason.txt" "validate does not find it"
