#!/usr/bin/env bash
# Faults of llc 22 that upstream has since mended, and waits that a wrapper drops.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs llc-22 jq
cd corpus/validate/shapes

unsound() { json_holds "[.results[].functions[] | select(.verdict == \"unsound\").name] | unique == $1"; }
signatures() { json_holds "[.findings[].signature] | unique == $1"; }

# llvm-project#203033 and #223927.
exits 1 "$wavefence" validate updates.ll --llc llc-22 --mcpu gfx900,gfx942,gfx1030,gfx1100 --json
unsound '["volatile_bell", "weak_claim"]'
signatures '["wrong-code:lost-result", "wrong-code:merged-lanes"]'
json_holds '.unsound == 8'
exits 1 "$wavefence" validate updates.ll --llc llc-22 --mcpu gfx942 --llc-args -amdgpu-atomic-optimizer-strategy=None --json
unsound '["weak_claim"]'

# llvm-project#201619.
expert=(--mcpu gfx1201 --llc-args -amdgpu-expert-scheduling-mode --json)
exits 0 "$wavefence" validate expert.ll --llc llc-22 --mcpu gfx1201
exits 1 "$wavefence" validate expert.ll --llc llc-22 "${expert[@]}"
unsound '["reload_factor"]'
signatures '["hazard:va-vdst-source"]'

export EDIT='/s_wait_alu.*va_vdst/d'
exits 1 "$wavefence" validate expert.ll --llc ./edited.sh --function square "${expert[@]}"
json_holds '[.findings[].signature] | index("hazard:va-vdst")'
EDIT='/s_wait_alu.*vm_vsrc/d'
exits 1 "$wavefence" validate expert.ll --llc ./edited.sh --function square "${expert[@]}"
signatures '["hazard:vm-vsrc"]'

# Only the older processor cannot back off a barrier.
EDIT='/s_waitcnt vmcnt/d'
exits 1 "$wavefence" validate back-off.ll --llc ./edited.sh --mcpu gfx900 --json
json_holds '[.findings[].signature] | index("wait:back-off")'
exits 0 "$wavefence" validate back-off.ll --llc ./edited.sh --mcpu gfx90a
exits 0 "$wavefence" validate back-off.ll --llc llc-22 --mcpu gfx900
