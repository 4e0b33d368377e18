#!/usr/bin/env bash
# The nightly workflow's script: two shards and their merge, on two nights.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq llc-22
if command -v actionlint >/dev/null; then exits 0 actionlint .github/workflows/*.yml; fi
nightly=$PWD/.github/scripts/nightly.sh
mkdir "$scratch/seeds"
cp corpus/litmus/buffer-flag.litmus "$scratch/seeds"
cd "$scratch"
cp -R seeds corpus

# A number of runs in place of the time makes the nights repeatable.
cat >counted <<'END'
#!/bin/bash
[[ $* == *--shard* ]] && set -- "$@" --runs 30
echo "$*" >>commands
exec "$wavefence" "$@"
END
chmod +x counted
export WAVEFENCE=$PWD/counted MCPU=gfx1030 SEED=1 KNOWN=known.yaml GITHUB_STEP_SUMMARY=summary.md
echo '{format: 1, known: []}' >known.yaml

for shard in 1 2; do exits 0 "$nightly" shard $shard/2 corpus "first/$shard"; done
exits 1 "$nightly" merge corpus first-report first/*
holds summary.md buffer
[[ -s first-report/report.html && -s first-report/report.sarif ]] || fail "no report"
kept=$(find corpus -type f | wc -l)
((0 < kept && kept <= $(find first/*/corpus -type f | wc -l))) || fail "a corpus of $kept"

# Once its causes are known, the same search passes.
KNOWN=first/1/found.yaml
exits 0 "$nightly" shard 1/2 seeds second/1
exits 0 "$nightly" merge second-corpus second-report second/1

grep -q -- "--known $KNOWN .*--minimize-corpus" commands || fail "minimized without the list"
json_holds '.runs[0].results == []' second-report/report.sarif

# A lone shard may be unpacked flat, and a missing one is no pass.
exits 0 "$nightly" merge second-corpus flat-report second/1/*
exits 2 env SHARDS=2 "$nightly" merge second-corpus second-report second/1
complains '1 shards of 2'

# An empty corpus never takes the place of the last.
rm -r second/1/corpus
exits 0 "$nightly" merge second-corpus second-report second/1
compgen -G 'second-corpus/*.litmus' >/dev/null || fail "the corpus was lost"

# A shard that did not finish is no pass.
rm second/1/exit-code
exits 2 "$nightly" merge second-corpus second-report second/1
exits 2 "$nightly" shard
