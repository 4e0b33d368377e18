#!/usr/bin/env bash
# What a program written against release 0.1.0 relies on: every option of every
# command, the exit codes, and each member of the JSON with its type. The lists
# are in corpus/released. Given that release's program and the word "record",
# this writes them.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq llc-22
released=$PWD/corpus/released
export LC_ALL=C
mkdir "$scratch/bin"
ln -s "$wavefence" "$scratch/bin/wavefence"
PATH=$scratch/bin:$PATH

# Each option that some --help shows, with a value if it takes one.
shown_options() {
  local command
  for command; do wavefence "$command" --help; done |
    sed -nE 's/^  (--[a-z-]+)( [A-Z]+)?.*/\1\2/p' |
    sed -E 's/^(--mcpu) .*/\1 gfx942/; s/^(--solver) .*/\1 z3/; s/^(--assume) .*/\1 A1/
      s/^(--color) .*/\1 never/; s/ [A-Z]+$/ 1/' | sort -u
}

# A command also takes the common options that its --help leaves out. Options are
# read up to --help, so that shows whether one is taken, and runs nothing.
accepted_options() {
  local commands command options option
  mapfile -t commands < <(wavefence --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')
  mapfile -t options < <(shown_options "${commands[@]}")
  for command in "${commands[@]}"; do
    for option in "${options[@]}"; do
      # shellcheck disable=SC2086 # an option and its value
      if wavefence "$command" $option --help >/dev/null 2>&1; then echo "$command $option"; fi
    done
  done
}

# Runs commands.txt, and lists each path in the JSON with its type.
members() {
  local name code command
  while read -r name code command; do
    rm -rf "$scratch/copy"
    cp -r "$released" "$scratch/copy"
    (cd "$scratch/copy" && exits "$code" bash -c "$command" </dev/null) || exit 1
    [[ $name == - ]] || jq -r --arg name "$name" 'paths as $path
      | ($path | map(if type == "number" then "[]" else ".\(.)" end) | add) as $words
      | "\($name) \($words) \(getpath($path) | type)"' "$scratch/out" || fail "no JSON from: $command"
  done < <(grep -v '^#' "$released/commands.txt")
}

members | sort -u >"$scratch/members"
if [[ ${2-} == record ]]; then
  accepted_options >"$released/options.txt"
  cp "$scratch/members" "$released/members.txt"
fi

exits 2 wavefence check --no-such-option --help
while read -ra words; do
  exits 0 wavefence "${words[@]}" --help
done <"$released/options.txt"

# A member that was null may have a value now.
lost=$(awk 'NR == FNR { now[$0]; now[$1 " " $2 " null"]; next } !($0 in now)' \
  "$scratch/members" "$released/members.txt")
[[ -z $lost ]] || fail "the JSON has lost: $lost"
