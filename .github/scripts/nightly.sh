#!/bin/bash
# The steps of the nightly campaign, which run the same way on any machine.
#
#   nightly.sh shard I/N CORPUS OUT   fuzz one shard, starting from CORPUS
#   nightly.sh merge CORPUS OUT SHARD...
#                                     report on the shards in OUT, and replace
#                                     CORPUS with their minimized corpus
#
# `shard` leaves its verdict to `merge`, which exits 1 only for a cause that
# KNOWN does not list, and 2 or 3 if a shard failed or was inconclusive. If
# SHARDS is set, it is how many there must be.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
: "${WAVEFENCE:=$root/run}" "${LLC:=llc-22}" "${MCPU:=all}"
: "${KNOWN:=$root/corpus/known.yaml}" "${FUZZ_SECONDS:=3600}"
: "${SEED:=$(date -u +%Y%m%d)}"

usage() {
  sed -n '4,11s/^# \{0,1\}//p' "${BASH_SOURCE[0]}" >&2
  exit 2
}

copy_corpus() {
  mkdir -p -- "$2"
  [[ ! -d $1 ]] || cp -R -- "$1/." "$2"
}

shard() {
  local part=$1 corpus=$2 out=$3 code=0
  copy_corpus "$corpus" "$out/corpus"
  "$WAVEFENCE" fuzz --llc "$LLC" --programs all --mcpu "$MCPU" --known "$KNOWN" \
    --time "$FUZZ_SECONDS" --seed "$SEED" --shard "$part" --out "$out" || code=$?
  echo "$code" >"$out/exit-code"
}

# The old corpus stays until the new one is whole, and for good if that is empty.
minimize() {
  local corpus=${1%/} work folder code=0
  mkdir -p -- "$corpus"
  work=$(mktemp -d -- "$corpus.XXXXXX")
  for folder in "${@:2}"; do copy_corpus "$folder/corpus" "$work/corpus"; done
  if has_tests "$work/corpus"; then
    "$WAVEFENCE" fuzz --llc "$LLC" --mcpu "$MCPU" --known "$KNOWN" \
      --time "$FUZZ_SECONDS" --minimize-corpus --out "$work" || code=$?
    ((code < 2)) || echo "The corpus was not minimized." >&2
  fi
  if has_tests "$work/corpus"; then
    mv -- "$corpus" "$work/old"
    mv -- "$work/corpus" "$corpus"
  fi
  rm -rf -- "$work"
}

has_tests() { [[ -d $1 && -n $(find "$1" -name '*.litmus' -print -quit) ]]; }

# download-artifact unpacks a lone shard flat, and a pattern then names its files.
list_shards() {
  local folder
  for folder; do
    [[ ! -f $(dirname -- "$folder")/exit-code ]] || folder=$(dirname -- "$folder")
    echo "$folder"
  done | uniq
}

merge() {
  local corpus=$1 out=$2 folder code codes='' shards
  mapfile -t shards < <(list_shards "${@:3}")
  set -- "${shards[@]}"
  if (($# != ${SHARDS:-$#})); then
    echo "There are $# shards of $SHARDS." >&2
    codes=2
  fi
  for folder; do
    code=$(cat -- "$folder/exit-code" 2>/dev/null) || code=2
    [[ $code == 0 ]] || echo "$folder ended with $code" >&2
    [[ $code == [013] ]] || code=2
    codes+=$code
  done
  mkdir -p -- "$out"
  "$WAVEFENCE" report "$out" "$@" || codes+=2
  if [[ -n ${GITHUB_STEP_SUMMARY:-} && -f $out/report.md ]]; then
    cat -- "$out/report.md" >>"$GITHUB_STEP_SUMMARY"
  fi
  minimize "$corpus" "$@"
  for code in 1 2 3; do [[ $codes != *$code* ]] || exit "$code"; done
}

case ${1:-} in
shard) if (($# == 4)); then shard "${@:2}"; else usage; fi ;;
merge) if (($# >= 4)); then merge "${@:2}"; else usage; fi ;;
*) usage ;;
esac
