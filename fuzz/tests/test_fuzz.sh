#!/usr/bin/env bash
# Campaigns on the engine: repeats, shards, known causes, resuming and reducing.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq
corpus=$PWD/corpus
cd "$scratch"

faulty() { "$wavefence" fuzz --design llvm-22 --mcpu gfx942 --json "$@"; }
untimed() { jq 'del(.seconds, .total.seconds, .out)' out; }
ids() { jq -c '[.findings[].id]' out; }

# A short seeded campaign on every family.
exits 0 "$wavefence" fuzz --runs 3000 --seed 1 --json
json_holds '.programs == 3000 and .vacuous < 600 and .findings == []'
json_holds '[.targets[].programs] | min > 0'

# The same seed gives the same result, whatever the number of jobs. The run is
# long enough for the corpus to feed back.
exits 1 faulty --mcpu gfx942,gfx900 --runs 3000 --seed 2 --jobs 1 --out one
untimed >first
json_holds 'any(.findings[]; .cause == "scope:load with buffer" and any(.siblings[]; . == "scope:store with buffer"))'
json_holds '[.findings[].statements] | sort | .[length / 2 | floor] <= 8'
exits 1 faulty --mcpu gfx942,gfx900 --runs 3000 --seed 2 --jobs 3 --out three
untimed | diff first - || fail "three jobs give another result"
diff -r one/corpus three/corpus || fail "three jobs give another corpus"
for folder in one/findings/*; do
  diff "$folder/min.litmus" "three/${folder#one/}/min.litmus" || fail "another test"
  [[ -s $folder/repro.ll ]] || fail "$folder has no repro.ll"
  exits 1 "$wavefence" check "$folder/min.litmus" --design llvm-22 \
    --mcpu "$(jq -r .mcpu "$folder/finding.json")"
done

# Shards share no program.
for shard in 1 2; do
  exits 0 "$wavefence" fuzz --mcpu gfx900 --runs 300 --seed 3 --shard $shard/2 --out "s$shard"
done
[[ -z $(comm -12 <(ls s1/corpus) <(ls s2/corpus)) ]] || fail "the shards overlap"
exits 0 "$wavefence" report s1 s2

# Known causes are silent, and their neighbours are not.
exits 0 faulty --mcpu gfx942,gfx900 --runs 3000 --seed 2 --known one/found.yaml
json_holds '.findings == [] and (.known | length) > 1'
cat >known.yaml <<END
format: 1
known:
  - {cause: "scope:store with buffer", targets: [gfx942], test: $corpus/litmus/buffer-flag.litmus}
  - {cause: "scope:load with buffer", targets: [gfx1200], test: $corpus/litmus/buffer-flag.litmus}
  - {cause: "wait:load with tag", targets: all, test: $corpus/litmus/message-passing.litmus}
END
exits 1 faulty --runs 800 --seed 2 --known known.yaml
json_holds '[.known[].cause] == ["scope:store with buffer"] and .known[0].hits > 0'
json_holds 'any(.findings[]; .cause == "scope:load with buffer")'
json_holds '[.no_longer_reproducing[].cause] == ["wait:load with tag"]'

# Without --out, each run starts afresh and keeps the last.
[[ -s wavefence-out/earlier/2/campaign.json ]] || fail "a campaign was lost"

# A campaign goes on from its folder, and says which findings have been fixed.
exits 1 faulty --runs 500 --seed 4 --out again
before=$(ids)
exits 1 faulty --runs 100 --out again
json_holds ".resumed and .seed == \"4\" and .programs == 100 and .total.programs == 600"
json_holds "$before - [.findings[].id] == []"
exits 0 "$wavefence" fuzz --mcpu gfx942 --runs 100 --out again --json
json_holds "$before - [.no_longer_reproducing[].id] == []"

# Minimizing the corpus deletes some of it, and a second time nothing.
size() { find s1/corpus -type f | wc -l; }
cp s2/corpus/* s1/corpus
whole=$(size)
exits 0 "$wavefence" fuzz --mcpu gfx900 --minimize-corpus --out s1
least=$(size)
exits 0 "$wavefence" fuzz --mcpu gfx900 --minimize-corpus --out s1
((0 < least && least < whole && least == $(size))) || fail "from $whole to $least to $(size)"

# reduce takes a test or a finding, and prints a test.
exits 1 "$wavefence" reduce "$corpus/litmus/release-in-loop.litmus" --design llvm-22 --mcpu gfx900
complains 'wait:store with loop'
cp out min.litmus
exits 1 "$wavefence" check min.litmus --design llvm-22 --mcpu gfx900
exits 1 "$wavefence" reduce one/findings/scope-load-buffer-* --json --out reduced
json_holds '.minimal and .findings[0].cause == "scope:load with buffer"'
exits 0 "$wavefence" reduce min.litmus
exits 2 "$wavefence" reduce "$corpus/litmus/dma-then-barrier.litmus" --mcpu gfx1100
exits 2 "$wavefence" reduce absent.litmus

for options in '--shard 3/2' '--shard 1' '--jobs 0' '--driver aflx' '--differential' \
  '--known absent.yaml' '--out known.yaml' '--minimize-corpus' 'test.litmus'; do
  # shellcheck disable=SC2086 # split on purpose
  exits 2 "$wavefence" fuzz --runs 1 $options
done
