#!/usr/bin/env bash
# Real faults of LLVM: each row of corpus/litmus/expected.csv gets its verdict.
# Rows for releases that Debian lacks are judged where llc-N is on PATH.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs llc-16 llc-19 llc-22

judged=0 wrong=0
while IFS=, read -r test mcpu llc llc_args verdict _; do
  if ! command -v "llc-$llc" >/dev/null; then
    echo "not judged, as llc-$llc is absent: $test on $mcpu"
    continue
  fi
  got=$("$wavefence" check "corpus/litmus/$test.litmus" --mcpu "$mcpu" --brief \
    --llc "llc-$llc" --llc-args "$llc_args" 2>&1) && code=0 || code=$?
  judged=$((judged + 1))
  case $verdict:$code in
  sound:0 | unsound:1) continue ;;
  esac
  echo "expected $verdict from llc-$llc $llc_args, but: $got"
  wrong=$((wrong + 1))
done < <(tail -n +2 corpus/litmus/expected.csv)

echo "$judged rows judged"
((judged > 0 && wrong == 0)) || fail "$wrong rows have the wrong verdict"
