# shellcheck shell=bash
# What the shell tests share. Sourcing it sets $wavefence from the test's first
# argument, and makes the folder $scratch, which goes when the test ends.
set -euo pipefail

wavefence=$(readlink -f "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export wavefence

fail() {
  echo "FAIL at ${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
  tail -n 40 "$scratch/out" "$scratch/err" >&2 2>/dev/null || true
  exit 1
}

# Skips the test unless these programs are on PATH.
needs() {
  local program
  for program; do
    command -v "$program" >/dev/null || {
      echo "skipped: $program is absent"
      exit 77
    }
  done
}

# exits CODE COMMAND... keeps the command's output for `prints` and `complains`.
exits() {
  local code=0
  "${@:2}" >"$scratch/out" 2>"$scratch/err" || code=$?
  [[ $code == "$1" ]] || fail "exit code $code instead of $1 from: ${*:2}"
}

holds() { grep -qF -- "$2" "$1" || fail "$1 lacks: $2"; }
lacks() { if [[ ! -f $1 ]] || grep -qF -- "$2" "$1"; then fail "$1 is absent or has: $2"; fi; }
prints() { holds "$scratch/out" "$1"; }
complains() { holds "$scratch/err" "$1"; }
# json_holds FILTER [FILE] asks jq, by default about the last output.
json_holds() { jq -e "$1" "${2:-$scratch/out}" >/dev/null || fail "not true: $1"; }

# follows_table FOLDER runs each row of its expected.csv in a copy of it. A row is
# "COMMAND,EXIT CODES,WHY". One that names an absent llc is skipped.
follows_table() {
  local copy command codes code llc failures=0
  copy=$(mktemp -d -p "$scratch")
  cp -r "$1/." "$copy"
  while IFS=, read -r command codes _; do
    while read -r llc; do
      command -v "$llc" >/dev/null || { echo "skipped, for want of $llc: $command" && continue 2; }
    done < <(grep -oE '\bllc-[0-9]+' <<<"$command $(cd "$copy" && grep -oE '\./\S+\.sh' <<<"$command" | xargs -r cat)")
    code=0
    (cd "$copy" && eval "\"\$wavefence\" $command") >"$scratch/out" 2>"$scratch/err" </dev/null || code=$?
    [[ " $codes " == *" $code "* ]] || (fail "exit code $code instead of $codes from: $command") || failures=1
  done < <(tail -n +2 "$1/expected.csv")
  ((failures == 0))
}
