#!/usr/bin/env bash
# ./run, on a toy project, with stand-ins for the package tools.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs cmake flock
project="$scratch/a project"
mkdir "$project" "$scratch/bin"
cp run "$project"
cat >"$project/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.20)
project(toy NONE)
add_custom_command(OUTPUT wavefence DEPENDS program.sh
  COMMAND bash -n ${PROJECT_SOURCE_DIR}/program.sh
  COMMAND cp ${PROJECT_SOURCE_DIR}/program.sh wavefence
  COMMAND echo built >> builds)
add_custom_target(product DEPENDS wavefence)
END
program() { printf '#!/bin/bash\n%s\n' "$2" >"$1" && chmod +x "$1"; }
# shellcheck disable=SC2016 # the programs expand these
{
  program "$project/program.sh" 'echo "$PWD|$1|$2|$(cat)"; exit 3'
  program "$scratch/bin/dpkg-query" "cat '$scratch/installed'"
  program "$scratch/bin/apt-cache" '[[ $2 == libcmocka-dev ]] || echo "Package: $2"'
  program "$scratch/bin/apt-get" "[[ \$* != *install* ]] || printf 'installed %s\n' \"\$@\" >>'$scratch/installed'"
  program "$scratch/bin/sudo" 'exec "$@"'
}
printf 'installed %s\n' libc6-dev libxxhash-dev libjansson-dev libyaml-dev graphviz llvm-22 >"$scratch/installed"
PATH=$scratch/bin:$PATH
cd "$scratch"

# Two first runs at once install and build once, and keep standard output clean.
"$project/run" other >other.out 2>other.err </dev/null &
exits 3 "$project/run" "a b" c <<<input
[[ $(<out) == "$PWD|a b|c|input" ]] || fail "arguments, folder or input were lost"
wait $! && fail "the exit code was lost"
cat other.err >>err
complains "libz3-dev"
complains "apt has no libcmocka-dev"
[[ $(grep -c "run: installing" err) == 1 && $(<"$project/build/builds") == built ]] ||
  fail "the work was not done exactly once"

exits 3 "$project/run" </dev/null
[[ ! -s err ]] || fail "a run with nothing to do was not silent"
exits 3 "$project/run" fuzz --driver=afl </dev/null
complains libclang-rt-14-dev

program "$project/program.sh" 'echo changed'
mv "$project" moved
exits 0 moved/run
prints changed
program moved/program.sh 'if'
exits 2 moved/run
complains "the build failed"
