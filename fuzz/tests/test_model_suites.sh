#!/bin/bash
# The source model against the verdicts of herd7 and Dartagnan.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
suites=../shared/suites
if [[ ! -d $suites ]]; then
  echo "skipped: $suites is absent"
  exit 77
fi

for solver in native z3; do
  exits 0 "$wavefence" model --solver "$solver" "$suites"/c11/*.litmus
  awk '{ print $2 "," ($3 == "Never" ? "forbidden" : "allowed") }' \
    "$scratch/out" | sort >"$scratch/ours"
  tail -n +2 "$suites/c11/expected.csv" | sort | diff - "$scratch/ours" ||
    fail "the C11 verdicts differ under $solver"

  scaling=("$suites"/scaling/*.litmus)
  exits 0 "$wavefence" model --solver "$solver" "${scaling[@]}"
  [[ $(grep -c ' Never$' "$scratch/out") == "${#scaling[@]}" ]] ||
    fail "a scaling test is allowed under $solver"
done

# docs/evidence.md explains each of these.
cat >"$scratch/exceptions" <<'END'
differs portedFromC11/auto/linearisation.litmus
differs portedFromC11/manual/IRIW-sc-sc-acq-sc-acq-sc.litmus
differs portedFromC11/manual/RWC-sc-acq-sc-sc-sc.litmus
differs portedFromC11/manual/imm-E3.8.litmus
differs portedFromC11/manual/imm-R2.litmus
refused herd/barrier_example.litmus
refused herd/thinair.litmus
refused overhauling/example7a.litmus
END
cd "$suites/opencl"
mapfile -t tests < <(cut -d, -f1 OPENCL-expected.csv | sort -u)
exits 2 "$wavefence" model --json "${tests[@]}"
# A test counts as race-free if Dartagnan says so, or if it says nothing and no
# read races here.
jq -r --rawfile holds OPENCL-expected.csv --rawfile free OPENCL-DR-expected.csv '
  def table: [splits("\r?\n") | select(. != "") | split(",")
    | {(.[0]): (.[1] == "1")}] | add;
  ($holds | table) as $holds | ($free | table) as $free
  | (.errors[] | "refused " + .file),
    (.tests[] | if $free[.file] and .races != [] then "races " + .file
      elif $free[.file] == false or .races != [] then empty
      elif .holds == $holds[.file] then "agrees"
      else "differs " + .file end)' "$scratch/out" >"$scratch/results"
grep -v agrees "$scratch/results" | LC_ALL=C sort | diff "$scratch/exceptions" - ||
  fail "the OpenCL exceptions changed"
echo "$(grep -c agrees "$scratch/results") race-free OpenCL tests agree"
