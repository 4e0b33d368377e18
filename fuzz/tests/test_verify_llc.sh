#!/bin/bash
# verify on compilers: two releases, wrappers that edit the output, and an llc
# against a design. `wavefence bench wrappers` has the full set of wrappers.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq llc-19 llc-22

exits 1 "$wavefence" verify --llc llc-22 --baseline llc-19 \
  --mcpu gfx1030+cumode --runs 1 --json
json_holds '.corpus_tests_in_list.fixed | index("workgroup-then-agent")'
json_holds '.corpus_tests_in_list.newly_unsound | index("buffer-flag")'
json_holds '.corpus_tests_in_list.shared | index("uniform-load-after-acquire")'
json_holds 'any(.findings[]; .cause | test("buffer")) and .waits_more != []'
json_holds 'any(.fixed[]; .cause | test("wait:store.*relay"))'

# Faults that both have fail nothing.
exits 0 "$wavefence" verify --llc llc-22 --baseline llc-22 --mcpu gfx942 --runs 1
prints 'Unsound under both'
prints 'none up to this bound'

# One harmful and one harmless wrapper on each of five families.
while read -r target harmful harmless; do
  exits 0 "$wavefence" bench wrappers "$harmful" "$harmless" --mcpu "$target" \
    --runs 40
  prints 'Caught 1 of 1 harmful; passed 1 of 1 harmless.'
done <<'END'
gfx900 no-glc-on-global-loads stronger-waits
gfx90a no-wbinvl1 split-and-reordered-waits
gfx942 agent-inv-to-workgroup wider-invalidates
gfx1030 gl0-before-gl1 both-invalidates
gfx1200 no-bvhcnt wider-scopes
END

exits 0 "$wavefence" verify llvm-22 --llc llc-22 --mcpu gfx1200 --runs 1
prints 'Match'
exits 1 "$wavefence" verify no-dma-wait --llc llc-22 --mcpu gfx942 --runs 1 --json
json_holds 'any(.mismatches[]; .litmus | test("dma "))'

# on_bvh NAME COMMAND makes an llc-22 that runs the command when it meets a BVH
# read, which two of the programs below have.
on_bvh() {
  cat >"$scratch/$1" <<END
#!/bin/bash
[[ \$1 == --version ]] && exec llc-22 --version
ir=\$(cat)
[[ \$ir != *bvh.intersect* ]] || { $2; }
llc-22 "\$@" <<<"\$ir"
END
  chmod +x "$scratch/$1"
}
few=(--mcpu gfx1100 --runs 100)

# A crash or a hang fails the run, but only if the baseline has none.
# shellcheck disable=SC2016 # the script expands it
on_bvh crashes 'kill -SEGV $$'
exits 1 "$wavefence" verify --llc "$scratch/crashes" --baseline llc-22 "${few[@]}" --out "$scratch/found"
prints 'crashes or hangs on 2 programs that llc-22'
prints 'crashed (signal 11)'
holds "$scratch"/found/crashes/*/repro.ll bvh.intersect
exits 0 "$wavefence" verify --llc llc-22 --baseline "$scratch/crashes" "${few[@]}"
exits 0 "$wavefence" verify --llc "$scratch/crashes" --baseline "$scratch/crashes" "${few[@]}"
on_bvh hangs 'exec sleep 600'
exits 1 "$wavefence" verify --llc "$scratch/hangs" --baseline llc-22 "${few[@]}" --llc-time 3 --fail-fast --json
json_holds '.verdict == "crash" and .findings == .new_crashes and (.findings[0] | (.cause | test("hung")) and (.litmus | test("bvh")))'

# Code that can no longer be judged is no pass, however little of it there is.
# shellcheck disable=SC2016
on_bvh garbles 'llc-22 "$@" <<<"$ir" | sed "s/image_bvh[a-z0-9_]*/v_made_up/"; exit'
exits 3 "$wavefence" verify --llc "$scratch/garbles" --baseline llc-22 "${few[@]}" --json
json_holds '.inconclusive * 20 < .programs and (.doubt | test("v_made_up")) and .newly_inconclusive != []'

# A compiler that fails on everything passes nothing.
cat >"$scratch/broken" <<'END'
#!/bin/bash
[[ $* == *--version* ]] && exec llc-22 --version
llc-22 "$@" | sed 's/global_store_dword/global_stash_dword/'
END
chmod +x "$scratch/broken"
exits 3 "$wavefence" verify --llc "$scratch/broken" --baseline llc-22 \
  --mcpu gfx900 --runs 1
prints 'Inconclusive'
exits 2 "$wavefence" verify --llc llc-22 --baseline "$scratch/absent"
exits 2 "$wavefence" verify sound --llc llc-22 --baseline llc-19
# Nor does a baseline that lacks the target.
exits 3 "$wavefence" verify --llc llc-22 --baseline llc-19 --mcpu gfx1250
prints 'skipped:'
