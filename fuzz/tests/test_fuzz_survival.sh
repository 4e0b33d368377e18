#!/usr/bin/env bash
# A campaign under signals, with no room on the disk or in memory, and with an llc that fails.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq llc-22
litmus=$PWD/corpus/litmus
cd "$scratch"
faulty=("$wavefence" fuzz --design llvm-22 --mcpu gfx1030 --seed 1 --jobs 1 --json)

findings_are_whole() {
  local folder
  for folder in "$1"/findings/*; do
    json_holds .id "$folder/finding.json"
    exits 1 "$wavefence" check "$folder/min.litmus" --design llvm-22 --mcpu gfx1030
  done
}

for signal in INT KILL; do
  "${faulty[@]}" --time 600 --out $signal >summary.json 2>log &
  until compgen -G "$signal/findings/*" >/dev/null; do
    kill -0 $! || fail "the campaign ended by itself"
    sleep 0.05
  done
  exits 2 "${faulty[@]}" --runs 1 --out $signal
  complains 'another campaign is running'
  kill -$signal $!
  wait $! 2>/dev/null || true
  [[ $signal == KILL ]] || json_holds '.findings != []' summary.json
  findings_are_whole $signal
  found=$(find $signal/findings -mindepth 1 -maxdepth 1 -name '[!.]*' | wc -l)
  exits 1 "${faulty[@]}" --runs 1 --out $signal
  json_holds ".resumed and (.findings | length) >= $found"
done

# A limit on the size of files stands for a full disk.
cramped() { (ulimit -f "$1" && "${faulty[@]}" --runs 500 --out "$2") | cat; }
exits 2 cramped 1 full
complains 'cannot write'
exits 2 cramped 1 INT
findings_are_whole INT
json_holds '.format == 1' INT/campaign.json

# Workers that cannot be started, for want of address space or of stacks.
limited() { (ulimit -v 1000000 && ulimit -s "$1" && exec "$wavefence" "${@:2}"); }
for command in fuzz 'verify sound'; do
  # shellcheck disable=SC2086 # split on purpose
  exits 2 limited 8192 $command --runs 100 --jobs 16
  complains 'cannot start 16 worker threads'
  # shellcheck disable=SC2086
  exits 2 limited 400000 $command --runs 100 --jobs 4
  complains 'cannot start worker thread '
done

# wrap SCRIPT makes an llc that first runs the script, with the IR in $input.
wrap() {
  cat >llc <<END
#!/bin/bash
[[ \$1 == --version ]] && exec llc-22 --version
input=\$(cat)
$1
exec llc-22 "\$@" <<<"\$input"
END
  chmod +x llc
}
wrapped=("$wavefence" fuzz --llc ./llc --mcpu gfx1200 --seed 1 --json)

# shellcheck disable=SC2016 # the script expands it
wrap '[[ $input != *"atomicrmw"* ]] || kill -SEGV $$'
mkdir -p crashing/corpus
cp "$litmus"/{message-passing,uniform-load-after-acquire,writeback-not-awaited}.litmus crashing/corpus
exits 3 "${wrapped[@]}" --minimize-corpus --out crashing
json_holds '.programs == 3 and .crashes == 1 and .inconclusive == 1 and .findings == []'
holds crashing/crashes/*/program.litmus atomicrmw
holds crashing/crashes/*/reason.txt 'signal 11'

wrap 'exec sleep 600'
exits 3 "${wrapped[@]}" --time 1
wrap 'exec echo hello'
exits 3 "${wrapped[@]}" --runs 3
complains 'inconclusive'
