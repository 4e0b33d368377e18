#!/bin/bash
# The steps that judge a change to LLVM against its base, on any machine.
#
#   pull_request.sh build CHECKOUT COMMIT LLC   build that commit's llc as LLC
#   pull_request.sh judge NEW OLD OUT           fuzz one llc against the other
#
# `build` leaves CHECKOUT at the commit, and keeps its objects in BUILD for the
# next. `judge` exits 1 only for what NEW breaks and OLD keeps.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
: "${WAVEFENCE:=$root/run}" "${MCPU:=all}" "${FUZZ_SECONDS:=900}"
: "${SEED:=1}" "${BUILD:=llvm-build}"

usage() {
  sed -n '4,8s/^# \{0,1\}//p' "${BASH_SOURCE[0]}" >&2
  exit 2
}

build() {
  local checkout=$1 commit=$2 llc=$3
  git -C "$checkout" checkout --quiet --detach "$commit" --
  cmake -G Ninja -S "$checkout/llvm" -B "$BUILD" -DCMAKE_BUILD_TYPE=Release \
    -DLLVM_TARGETS_TO_BUILD=AMDGPU -DLLVM_ENABLE_ASSERTIONS=ON \
    -DLLVM_APPEND_VC_REV=OFF -DLLVM_INCLUDE_TESTS=OFF
  cmake --build "$BUILD" --target llc
  install -D -- "$BUILD/bin/llc" "$llc"
}

judge() {
  local new=$1 old=$2 out=$3 code=0
  "$WAVEFENCE" fuzz --llc "$new" --baseline "$old" --programs all --mcpu "$MCPU" \
    --time "$FUZZ_SECONDS" --seed "$SEED" --out "$out" || code=$?
  "$WAVEFENCE" report "$out" || ((code)) || code=2
  if [[ -n ${GITHUB_STEP_SUMMARY:-} && -f $out/report.md ]]; then
    cat -- "$out/report.md" >>"$GITHUB_STEP_SUMMARY"
  fi
  exit "$code"
}

case ${1:-} in
build | judge) if (($# == 4)); then "$@"; else usage; fi ;;
*) usage ;;
esac
