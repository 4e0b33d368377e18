#!/usr/bin/env bash
# A clone from a git URL builds without warnings under clang, and both
# `cmake --install` and the .deb work once the sources and the build are gone.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs git llc-22 clang-14 cmake ninja cpack dpkg-deb dpkg-shlibdeps file groff
git rev-parse HEAD >/dev/null 2>&1 || {
  echo "skipped: this is no git checkout"
  exit 77
}

exits 0 git clone "file://$PWD" "$scratch/source"
cd "$scratch"
exits 0 cmake -G Ninja -S source -B build -DCMAKE_C_COMPILER=clang-14 \
  -DCMAKE_BUILD_TYPE=None -DWAVEFENCE_WERROR=ON -DWAVEFENCE_TESTS=OFF
exits 0 cmake --build build -- --quiet -k 0
exits 0 cmake --install build --prefix "$scratch/my prefix"
exits 0 cpack --config build/CPackConfig.cmake -B package
exits 0 dpkg-deb --field package/wavefence_*.deb Depends
prints libz3
prints libicu
prints libelf
prints llvm-22
exits 0 dpkg-deb --extract package/wavefence_*.deb unpacked
rm -rf source build package

drivers=(builtin)
! command -v afl-fuzz >/dev/null || drivers+=(libfuzzer afl)
for prefix in "$scratch/my prefix" "$scratch/unpacked/usr"; do
  installed=$prefix/bin/wavefence
  test=$prefix/share/wavefence/corpus/litmus/writeback-not-awaited.litmus
  exits 0 "$installed" check "$test" --mcpu gfx942
  exits 1 "$installed" check "$test" --mcpu gfx942 --design llvm-22
  exits 0 "$installed" design sound
  exits 1 "$installed" validate "$prefix/share/wavefence/corpus/validate/publish.ll"
  exits 1 "$installed" verify llvm-22 --prove --mcpu gfx900 --fail-fast
  exits 0 "$installed" fuzz --llc llc-22 --programs isa --mcpu gfx1100 --runs 8 --seed 1 --out "$scratch/kernels" \
    --known "$prefix/share/wavefence/corpus/known.yaml"
  rm -rf "$scratch/kernels"
  exits 0 "$installed" bench generator --runs 50 --mcpu gfx942
  prints "| "
  for driver in "${drivers[@]}"; do
    exits 0 "$installed" fuzz --driver "$driver" --mcpu gfx942 --runs 200 --seed 1 --out "$scratch/out-$driver"
    rm -rf "$scratch/out-$driver"
  done
  holds "$prefix/share/doc/wavefence/docs/formats.md" "## Limits"
done

exits 0 groff -man -ww -Tascii -P-cbou "my prefix/share/man/man1/wavefence.1"
prints "--asm FILE"
[[ ! -s $scratch/err ]] || fail "groff warns about the man page"

# shellcheck source=/dev/null
. "my prefix/share/bash-completion/completions/wavefence"
completes() {
  COMP_WORDS=(wavefence "${@:2}") COMP_CWORD=$(($# - 1))
  set +e && _wavefence && set -e
  [[ ${COMPREPLY[*]} == "$1" ]] || fail "'${*:2}' completes to '${COMPREPLY[*]}'"
}
completes check che
completes validate val
completes --prove verify --prov
completes --asm check --asm
completes gfx942 fuzz --mcpu gfx94
completes "" check corpus/
