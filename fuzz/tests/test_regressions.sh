#!/usr/bin/env bash
# Each known fault of llc-22 still has its cause and its pass, its test is sound
# under the design sound, and a short seeded campaign finds nothing else.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq llc-22 FileCheck-22

for test in corpus/regressions/*.litmus; do
  holds corpus/known.yaml "${test#corpus/}"
  IFS=, read -r _ mcpu pass < <(grep "^$(basename "$test" .litmus)," corpus/regressions/expected.csv)
  exits 1 "$wavefence" bisect "$test" --mcpu "$mcpu" llc-22 --json
  json_holds ".pass == \"$pass\" and .title != .fault" # the list has named it
done
exits 0 "$wavefence" check corpus/regressions/*.litmus --brief

# A fault keeps its name where its repair leaves progress open, and beside a flaw in another thread.
cat >"$scratch/open-when-mended.litmus" <<'END'
AMDGPU open-when-mended
{ global data, flag, count; local ready; }
P0 @ agent 0, wg 0 {
  store data, 1
  store release workgroup ready, 1
}
P1 @ agent 0, wg 0, lanes 2 {
  r0 = load acquire workgroup ready
  if choice {
    store release agent flag, 1
  } else {
    r1 = atomicrmw add monotonic wavefront count, 1
  }
}
P2 @ agent 0, wg 1 {
  r0 = load acquire agent flag
  r1 = load data
}
END
exits 1 "$wavefence" check "$scratch/open-when-mended.litmus" --llc llc-22 --mcpu gfx942
prints "Write-back not awaited"
cat >"$scratch/two-threads.litmus" <<'END'
AMDGPU two-threads
with llc-args="-O0" form=call,addrspacecast
{ local tile; global data; }
P0 @ agent 0, wg 0 {
  r0 = load buffer(data)
}
P1 @ agent 0, wg 0 {
  r0 = load flat(tile)
}
END
exits 1 "$wavefence" check "$scratch/two-threads.litmus" --llc llc-22 --mcpu gfx803
prints "Aperture read through a null pointer"

# Each of three faults is traced, though llc removes the block that follows the invalidate.
cat >"$scratch/folded.litmus" <<'END'
AMDGPU invalidate-before-folded-branch
with form=unpinned
{ global data, flag, other; local tile; }
P0 @ agent 0, wg 0 {
  store data, 1
  store release agent flag, 1
}
P1 @ agent 0, wg 1 {
  r0 = load acquire system buffer(flag)
  if choice {
    r1 = load tile
  } else {
    r2 = load monotonic singlethread other
  }
  r3 = load data
}
exists (1:r0=1 /\ 1:r1=0 /\ 1:r2=0 /\ 1:r3=0)
END
exits 1 "$wavefence" check "$scratch/folded.litmus" --llc llc-22 --mcpu gfx1250 --out "$scratch/folded"
exits 0 jq -s . "$scratch"/folded/findings/*/finding.json
json_holds 'length == 3 and all(.pass != null and .title != .fault)'

# A kernel's finding has a report, and a lit test that fails while the fault is there.
for test in corpus/regressions/*.{ll,mir}; do
  holds corpus/known.yaml "${test#corpus/}"
  out=$scratch/$(basename "$test")
  exits 1 "$wavefence" reduce "$test" --llc llc-22 --out "$out"
  json_holds '.pass != null and .title != .fault' "$out"/findings/*/finding.json
  holds "$out"/findings/*/issue.md "$(jq -r .title "$out"/findings/*/finding.json)"
  repro=$(echo "$out"/findings/*/repro.*)
  exits 1 sh -c "$(sed -n "1{s/.*RUN: llc/llc-22/; s/FileCheck/&-22/; s|%s|$repro|g; p}" "$repro")"
  complains "excluded string found"
done

exits 0 "$wavefence" fuzz --llc llc-22 --known corpus/known.yaml --runs 240 --seed 1 \
  --out "$scratch/campaign" --json
json_holds '.no_longer_reproducing == [] and .known != []'
exits 0 "$wavefence" fuzz --llc llc-22 --programs isa --known corpus/known.yaml --mcpu gfx942,gfx1030,gfx1200 --runs 600 \
  --seed 1 --out "$scratch/kernels" --json
json_holds '.no_longer_reproducing == [] and .known != []'
