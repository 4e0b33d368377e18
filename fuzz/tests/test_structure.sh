#!/usr/bin/env bash
# No type name is defined twice, and no folder has a cycle of files.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq nm tsort
build=$(dirname "$wavefence")
export LC_ALL=C

sources() { find "$@" -name '*.[ch]' -not -path '*/tests/*' | sort; }

# Prints the wf_ names of the types and tags that the file defines.
types_of() {
  tr '\n' ' ' <"$1" | grep -oP '\b(struct|enum|union) \Kwf_\w+(?= \{)|\} \Kwf_\w+(?=;)|\btypedef (?!struct (\w+) \2;)[^;{]*?(\(\*\Kwf_\w+(?=\))|\b\Kwf_\w+(?=(\[\w+\])?;))' | sort -u
}

names_defined_twice() {
  sources "$@" | while read -r file; do types_of "$file" || true; done | sort | uniq -d
}

# Each of these prints "USER USED" for a folder.
includes() {
  sources "$1" | xargs grep -H '^#include "' |
    sed -nE "s|^.*/(\w+\.[ch]):#include \"${1##*/}/(\w+\.h)\".*|\1 \2|p"
}

# x.c and x.h are one file. Any other header is part of those that include it.
uses_by_include() {
  includes "$1" | awk -v all="$(cd "$1" && echo ./*.c)" '
    function has_source(file) { return index(all " ", "/" stem(file) ".c ") }
    function stem(file) { return substr(file, 1, length(file) - 2) }
    function follow(user, file,   list, n) {
      if (seen[user, file]++) return
      for (n = split(included[file], list); n; n--)
        if (has_source(list[n])) print user, stem(list[n]); else follow(user, list[n])
    }
    { included[$1] = included[$1] " " $2; files[$1]; print }
    END { for (file in files) if (has_source(file)) follow(stem(file), file) }'
}

uses_by_symbol() {
  jq -r --arg folder "$PWD/$1" '.[] | select(.file | sub("/[^/]*$"; "") == $folder)
    | .command | capture(" -o (?<object>[^ ]+)").object' "$build/compile_commands.json" |
    (cd "$build" && xargs -r nm --print-file-name --format=posix --extern-only) |
    awk '{ sub(/.*\//, "", $1); sub(/\.c\.o:$/, "", $1) }
      $3 == "U" { users[$2] = users[$2] " " $1; next }
      { owner[$2] = $1 }
      END { for (name in owner) for (n = split(users[name], list); n; n--) print list[n], owner[name] }'
}

# Prints the files that are in the cycles of the uses on standard input.
in_cycles() {
  { tsort 2>&1 >/dev/null || true; } | awk '!/loop/ { print $2 }' | sort -u | xargs
}

# The checks find what they look for.
mkdir "$scratch/room"
printf '#include "room/b.h"\ntypedef struct {\n  int a;\n} wf_one;\ntypedef int wf_two;\nstruct wf_three {\n  int a;\n};\n' >"$scratch/room/a.c"
printf '#include "room/a.h"\ntypedef WF_LIST(int) wf_one;\ntypedef void (*wf_two)(void);\ntypedef struct wf_three wf_three;\n' >"$scratch/room/b.h"
printf '#include "room/b.h"\n' >"$scratch/room/b.c"
[[ $(names_defined_twice "$scratch/room" | xargs) == "wf_one wf_two" ]] || fail "a name that is defined twice is missed"
[[ $(uses_by_include "$scratch/room" | in_cycles) == "a b" ]] || fail "a cycle of includes is missed"
uses_by_symbol engine/base >"$scratch/uses"
holds "$scratch/uses" "map arena"

faults=()
for name in $(names_defined_twice engine oracles reports fuzz); do
  faults+=("the type $name is defined twice")
done
for folder in $(sources engine oracles reports fuzz | xargs dirname | sort -u); do
  files=$({ uses_by_include "$folder" && uses_by_symbol "$folder"; } | in_cycles)
  [[ -z $files ]] || faults+=("$folder has a cycle among: $files")
done
((${#faults[@]} == 0)) || fail "$(printf '\n%s' "${faults[@]}")"
