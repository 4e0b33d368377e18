#!/usr/bin/env bash
# Runs the commands that the README and the manual show, and follows their links.
#
# In a block fenced as "console", a line that starts with "$ " is run. It must
# exit 0, or N if it ends with "# exits N", and print each line shown under it;
# "..." stands for any text. A block fenced as "LANGUAGE file=NAME" is saved as
# NAME first. Each page has a fresh folder with corpus/ in it, and searches are
# cut short at ten seconds. More arguments name the pages to run.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs llc-16 llc-19 llc-22 FileCheck-22 dot
root=$PWD
pages=("${@:2}")
((${#pages[@]})) || pages=(README.md docs/*.md)
mkdir "$scratch/bin"
ln -s "$wavefence" "$scratch/bin/wavefence"
PATH=$scratch/bin:$PATH

run_shown() {
  local command=$1 expected=0 code=0
  if [[ $command =~ \#\ exits\ ([0-9]) ]]; then expected=${BASH_REMATCH[1]}; fi
  if [[ $command =~ \ fuzz\ .*(--time\ [0-9]{2,}) ]]; then command=${command/"${BASH_REMATCH[1]}"/--time 10}; fi
  eval "$command" >"$scratch/out" 2>&1 </dev/null || code=$?
  ((code == expected)) || fail "$page: exit code $code instead of $expected from: $command"
  echo "$page: $command"
}

check_shown() {
  local rest=$1 pattern='*'
  while [[ $rest == *...* ]]; do
    pattern+=$(printf %q "${rest%%...*}")'*' rest=${rest#*...}
  done
  pattern+=$(printf %q "$rest")'*'
  eval "[[ \$(<\"\$scratch/out\") == $pattern ]]" || fail "$page: the output lacks: $1"
}

run_page() {
  local line fence=
  cd "$(mktemp -d -p "$scratch")"
  cp -r "$root/corpus" .
  ln -s "$wavefence" run
  while IFS= read -r line; do
    if [[ $line == '```'* ]]; then
      fence=$([[ -n $fence ]] || echo "$line")
      [[ $fence != *file=* ]] || : >"${fence#*file=}"
    elif [[ $fence == *file=* ]]; then
      printf '%s\n' "$line" >>"${fence#*file=}"
    elif [[ $fence == '```console' && $line == '$ '* ]]; then
      run_shown "${line#$ }"
    elif [[ $fence == '```console' ]]; then
      check_shown "$line"
    fi
  done < <(sed -e :join -e '/^\$ .*\\$/ { N; s/\\\n *//; b join; }' "$root/$page")
}

# As GitHub makes them of headings.
anchors() { sed -nE 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

check_links() {
  local path anchor file
  while IFS='#' read -r path anchor; do
    file=$(dirname "$page")/${path:-$(basename "$page")}
    [[ -e $file ]] || fail "$page links to $path, which is absent"
    [[ -z $anchor ]] || grep -qxFe "$anchor" <(anchors "$file") || fail "$file has no heading for #$anchor"
  done < <(grep -oP '\]\(\K(?!https?:)[^) ]+' "$page")
  [[ $page == README.md ]] || holds README.md "($page)"
}

# Each page fails alone, so that one run shows them all.
failures=0
for page in "${pages[@]}"; do
  for step in run_page check_links; do
    rm -f "$scratch/out"
    ($step) || failures=$((failures + 1))
  done
done
((failures == 0))

# Each listed fault has its row, and its report.
while read -r note; do
  holds docs/llvm-findings.md "| [$note]("
  grep -qF "$note" corpus/reports/*.md || fail "corpus/reports lacks: $note"
done < <(sed -n 's/^  - note: //p' corpus/known.yaml)
