#!/usr/bin/env bash
# The files in corpus/released were written by release 0.1.0, or came with it.
# Each opens whole in every command that reads its kind.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq llc-22
released=$PWD/corpus/released
cp -r "$released" "$scratch/copy"
cd "$scratch/copy"

# Tests and designs.
for design in sound sound.yaml fence-only.yaml; do
  exits 0 "$wavefence" check tests/*.litmus campaign/corpus/*.litmus --design $design --mcpu gfx942 --json
  json_holds '.errors == [] and .sound == (.results | length)'
done
exits 1 "$wavefence" check tests/reduced.litmus --design llvm-22 --mcpu gfx900 --json
json_holds '.results[0].findings[0].signature == "wait:store"'
exits 1 "$wavefence" check finding/min.litmus --design llvm-22-on-gfx942.yaml --mcpu gfx942 --json
json_holds '.results[0].findings[0].signature == "wait:writeback"'

# Known causes: each is read, with its note and its test.
mkdir -p quiet/corpus
cp tests/message-passing.litmus quiet/corpus
with_known() {
  exits 0 "$wavefence" fuzz --design llvm-22 --mcpu gfx942 --minimize-corpus --out quiet --known "$1" --json
}
with_known known.yaml
json_holds '.known | length == 10 and all(.[]; .note and .statements > 0)'

# A finding keeps its fault, its cause and its id.
id=$(jq .id finding/finding.json)
exits 1 "$wavefence" check finding/min.litmus --asm finding/faulty.s
exits 0 "$wavefence" check finding/min.litmus --asm finding/repaired.s
exits 1 "$wavefence" reduce finding --json
json_holds "[.findings[].id] == [$id]"
exits 1 "$wavefence" bisect finding/finding.json llc-22 --json
json_holds '.compilers[0].result == "has-fault"'

# A report has all that the finding and the campaign hold.
mkdir -p merged/findings
cp -r finding merged/findings/one
exits 0 "$wavefence" report merged campaign --json
json_holds ".errors == [] and .programs == $(jq .programs campaign/campaign.json)"
json_holds "[.findings[].id] | sort == ([$id] + $(jq '[.findings[].id]' campaign/campaign.json) | sort)"
while IFS= read -r line; do
  holds merged/report.md "$line"
done < <(jq -r '.listing[], .repair[], (.litmus | split("\n")[]), .witness.story[0]' finding/finding.json)
holds merged/report.html 'data:image/svg+xml'

# A campaign goes on with its seed, its counts, its corpus and its findings.
exits 1 "$wavefence" fuzz --design llvm-22 --mcpu gfx942 --runs 5 --out campaign --json
lacks "$scratch/err" note:
json_holds ".resumed and .corpus >= $(find "$released/campaign/corpus" -type f | wc -l)"
jq -s . "$released/campaign/campaign.json" campaign/campaign.json >both.json
# shellcheck disable=SC2016 # jq's variables
json_holds '. as [$old, $new] | $new.seed == $old.seed and $new.programs == $old.programs + 5
  and $new.next_batch > $old.next_batch and $new.progress[0] == $old.progress[0]
  and ($old.targets[0].coverage | to_entries | all(.value <= $new.targets[0].coverage[.key]))
  and ($old.findings | length > 0 and all(. as $was | any($new.findings[];
    .id == $was.id and .status == "new" and .hits >= $was.hits and .folder == $was.folder)))' both.json
for folder in "$released"/campaign/findings/*; do
  diff -r "$folder" "campaign/findings/${folder##*/}" || fail "a finding was rewritten"
done
with_known "$released/campaign/found.yaml"
json_holds '[.known[].cause] == ["scope:load with buffer", "scope:store with buffer"]'
