#!/usr/bin/env bash
# A slip of the user's loses nothing, and passes for no verdict.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq llc-22
litmus=$PWD/corpus/litmus
cd "$scratch"

fuzz() { "$wavefence" fuzz --mcpu gfx942 --seed 1 --jobs 1 --json "$@"; }
faulty() { fuzz --design llvm-22 "$@"; }
count() { find "$1" -mindepth 1 -maxdepth 1 | wc -l; }

# The first run has a table of faults and one finding, on one screen.
exits 1 "$wavefence" fuzz --design llvm-22 --mcpu gfx942 --seed 1 --runs 300 --out first
(($(cat out err | wc -l) <= 80)) || fail "more than 80 lines"
grep -qE '^ +fault +pass +upstream +folder$' out || fail "no table"
[[ $(grep -c '^  Program' out) == 1 ]] || fail "not one finding in full"
found=$(count first/findings)
((found > 1)) || fail "too few findings for this test"

# A forgotten --design retires nothing.
cp -R first forgot
exits 0 fuzz --runs 1 --out forgot
complains 'neither --llc nor --design'
diff -r first/findings forgot/findings && diff {first,forgot}/found.yaml
exits 1 faulty --runs 1 --out forgot
json_holds "(.findings | length) >= $found"
# A design that mends them does, until they come back.
exits 0 fuzz --design sound --runs 1 --out forgot
[[ $(count forgot/findings) == 0 ]] || fail "a mended finding stays"
exits 1 faulty --runs 1 --out forgot
json_holds "(.findings | length) >= $found"

# A campaign's own list is read, and not written.
cp -R first own
exits 0 faulty --runs 1 --out own --known own/found.yaml
diff {first,own}/found.yaml && diff -r {first,own}/findings

# A finding outlives the loss of one file. With both lost, that is an error.
cp -R first damaged
for folder in damaged/findings/*; do echo '{' >"$folder/finding.json"; done
exits 1 faulty --runs 1 --out damaged
json_holds "(.findings | length) >= $found"
for folder in damaged/{findings,merged}/*/; do
  [[ ! -d $folder ]] || echo '{' | tee "$folder/finding.json" >"$folder/min.litmus"
done
exits 2 fuzz --design sound --runs 1 --out damaged
json_holds "(.damaged | length) >= $found"

# A short run comes to every target, or says that it did not. A clean one is brief.
exits 0 "$wavefence" fuzz --runs 100 --seed 1 --json
json_holds '[.targets[].programs] | length > 10 and min > 0'
exits 3 "$wavefence" fuzz --runs 5 --seed 1
complains 'no program was judged on'
(($(cat out err | wc -l) <= 6)) || fail "a clean run is long"

# A corpus is bounded, also across runs.
for _ in 1 2; do
  exits 0 fuzz --runs 1500 --out large
  json_holds '.corpus > 200'
  [[ $(count large/corpus) == 200 ]] || fail "a corpus of $(count large/corpus) files"
done

# An interrupt does not wait for a hung llc, and leaves none behind.
cat >hung <<'END'
#!/bin/bash
[[ $1 == --version ]] && exec llc-22 --version
input=$(cat)
[[ $input == *atomic* ]] || exec llc-22 "$@" <<<"$input"
echo $$ >pid.new && mv pid.new pid
exec sleep 600
END
chmod +x hung
interrupt() {
  rm -f pid
  env --default-signal=INT "$wavefence" "$@" --llc ./hung --mcpu gfx942 --json >out 2>err &
  until [[ -f pid ]]; do
    kill -0 $! || fail "$1 ended by itself"
    sleep 0.05
  done
  kill -INT $!
  wait $! || true
  [[ $(ps -o stat= -p "$(<pid)") != [RS]* ]] || fail "$1 left llc running"
}
interrupt fuzz --jobs 1 --seed 1 --time 600 --out hung-out
json_holds '.crashes == 0' # as a hang that was waited out would be
interrupt check "$litmus/message-passing.litmus"

# Names in any script have their own folders, run after run.
for name in 写入 读取; do
  sed "1s/.*/AMDGPU $name/" "$litmus/writeback-not-awaited.litmus" >named.litmus
  exits 1 "$wavefence" check named.litmus --design llvm-22 --mcpu gfx942 --out named
  json_holds ".name == \"$name\"" "named/findings/$name-gfx942/finding.json"
done
[[ $(count named/findings) == 2 ]] || fail "two names share a folder"

# With --json, every command answers bad input with one object that says why.
for command in $("$wavefence" --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
  for slip in absent.litmus --absent; do
    exits 2 "$wavefence" "$command" "$slip" --json
    [[ $(jq -s length out) == 1 ]] || fail "$command $slip --json prints no object"
  done
  json_holds '.error | test("--absent")'
done
exits 0 "$wavefence" bench agreement --runs 20 --json
json_holds .format

# Shards may give one fault two ids, or two faults one. A report has each once.
mapfile -t folders < <(printf '%s\n' first/findings/*)
mkdir -p merged shard/findings
id=${folders[0]##*/}
cp -R "${folders[0]}" "shard/findings/$id"
jq '.title = "Another fault"' "${folders[0]}/finding.json" >"shard/findings/$id/finding.json"
cp -R "${folders[1]}" shard/findings/renamed
jq '.id = "renamed"' "${folders[1]}/finding.json" >shard/findings/renamed/finding.json
for _ in 1 2; do
  exits 0 "$wavefence" report merged first shard --json
  json_holds "(.findings | length) == $found + 1 and any(.findings[]; .folder == \"findings/$id.2\")"
  json_holds "[.runs[0].results[].ruleId] | unique | length == $found + 1" merged/report.sarif
done
