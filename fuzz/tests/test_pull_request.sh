#!/usr/bin/env bash
# The pull-request workflow's script, on a stand-in for LLVM whose llc is a script.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs llc-22 git cmake ninja
script=$PWD/.github/scripts/pull_request.sh
test=$PWD/corpus/litmus/message-passing.litmus
cd "$scratch"

mkdir -p fork/llvm
cat >fork/llvm/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(llvm NONE)
add_custom_target(llc install -D ${PROJECT_SOURCE_DIR}/llc.sh bin/llc)
END
git init --quiet fork
commit() {
  printf '#!/bin/sh\nllc-22 "$@" | sed "%s"\n' "$1" >fork/llvm/llc.sh
  git -C fork add .
  git -C fork -c user.name=test -c user.email=test@example.com commit --quiet -m change
}
commit ''
commit /buffer_wbinvl1/d
head=$(git -C fork rev-parse HEAD)
exits 0 "$script" build fork "$head^1" base/llc
exits 0 "$script" build fork "$head" head/llc

cat >counted <<'END'
#!/bin/bash
[[ $1 == fuzz ]] && set -- "$@" --runs 3 --jobs 1
exec "$wavefence" "$@"
END
chmod +x counted
export WAVEFENCE=$PWD/counted MCPU=gfx900 GITHUB_STEP_SUMMARY=summary.md
mkdir -p {broken,mended}/corpus
for out in broken mended; do cp "$test" $out/corpus; done
exits 1 "$script" judge head/llc base/llc broken
holds summary.md buffer_wbinvl1
exits 0 "$script" judge base/llc head/llc mended
exits 2 "$script" judge absent/llc base/llc nowhere
exits 2 "$script" judge
