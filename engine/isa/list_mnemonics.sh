#!/bin/bash
# Prints mnemonics.inc: every name that llvm-mc takes for an instruction, with
# the families that have it. Run it again for a new LLVM release:
#   engine/isa/list_mnemonics.sh llvm-mc-22 > engine/isa/mnemonics.inc
set -euo pipefail
export LC_ALL=C
mc=$(command -v "${1:-llvm-mc-22}")

# For each wf_family in order, processors that between them have all its names.
mapfile -t families < <(sed -nE 's/^WF_FAMILY\(.*"(.*)",$/\1/p' "$(dirname "$0")/families.inc")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Of the names in file $2, those that processor $1 does not refuse with $3.
# $4 gives it features.
accepted() {
  { "$mc" -triple=amdgcn-amd-amdhsa -mcpu="$1" -mattr="${4:-}" "$2" 2>&1 >/dev/null || true; } |
    awk -F: -v refusal="$3" '
      FILENAME == "-" { if ($5 ~ refusal) refused[$2] = 1; next }
      !(FNR in refused)' - "$2"
}

library=$(ldd "$mc" | awk '/libLLVM/ { print $3 }')
prefixes='s|v|ds|lds|t?buffer|global|flat|scratch|image|tensor|cluster'
{
  strings -n 4 "${library:-$mc}" | grep -oE '[a-z0-9_]+' |
    grep -E "^($prefixes)_" | sed -E 's/(_e32|_e64|_dpp|_sdwa)+$//'
  printf '%s\n' exp export
} | sort -u >"$work/words"
accepted gfx900 "$work/words" 'invalid instruction' >"$work/names"
# Aliases of later generations are invalid, not just unsupported, on gfx900.
comm -23 "$work/words" "$work/names" >"$work/rest"
for processor in gfx1100 gfx1250; do
  accepted $processor "$work/rest" 'invalid instruction' >>"$work/names"
done

echo "// Written by list_mnemonics.sh: a name, and a bit for each wf_family."
for family in "${!families[@]}"; do
  for processor in ${families[family]}; do
    accepted "$processor" "$work/names" 'invalid instruction|not supported'
    if [[ $processor == gfx1[12]?? ]]; then
      accepted "$processor" "$work/names" 'invalid instruction|not supported' +real-true16
      # Some dual operations are valid only as a second half, never alone.
      grep "^v_dual_.*_" "$work/words"
    fi
  done | sort -u | sed "s/\$/ $((1 << family))/"
done | awk '{ mask[$1] += $2 }
  END { for (name in mask) printf "{\"%s\", 0x%03x},\n", name, mask[name] }' |
  sort
