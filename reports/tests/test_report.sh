#!/usr/bin/env bash
# report: merging folders, its three files, and the page as Chromium shows it.
# Every name and note here is markup, which must stay text.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs jq dot
markup='<img/src=x/id=injected></pre></title>'

# campaign FOLDER PROGRAMS LOOPS STATUS: a campaign that met the cause "listed".
campaign() {
  mkdir -p "$1"
  jq -n --arg markup "$markup" --argjson programs "$2" --argjson loops "$3" --arg status "$4" '{
    format: 1, origin: {kind: "llc", name: "llc", version: $markup}, seed: "1",
    programs: $programs, vacuous: 10, inconclusive: 1, seconds: 20,
    features: ["loop", "dma", "branch", $markup],
    targets: [{mcpu: "gfx1100", programs: $programs, coverage: {loop: $loops, branch: 0}}],
    findings: [{id: "listed", cause: $markup, status: $status, targets: ["gfx1100"], hits: 2,
                note: "a|b \($markup)"}],
    progress: [{seconds: 10, programs: 500, causes: 1}, {seconds: 20, programs: $programs, causes: 1}]
  }' >"$1/campaign.json"
}
first=$scratch/first second="$scratch/second shard" third=$scratch/third
campaign "$first" 1000 0 known
campaign "$second" 2000 7 known
campaign "$third" 4000 5 gone

# shellcheck disable=SC2016 # text that a shell must not expand
test=$scratch/'it'\''s $(touch ran).litmus'
{
  echo "AMDGPU ../$markup"
  echo "\"RUN: touch ran \`\`\` $markup\""
  sed -n '/^{/,$p' corpus/litmus/writeback-not-awaited.litmus
} >"$test"
exits 1 "$wavefence" check "$test" --design llvm-22 --mcpu gfx942 --out "$second"
replay=$(sed -n 's/^  wavefence check/check/p' "$scratch/out")
(cd "$scratch" && exits 1 bash -c "\"\$wavefence\" $replay")
[[ ! -e $scratch/ran ]] || fail "a file's name was run as a command"

# Merging twice, or naming a folder twice, counts nothing twice.
for _ in 1 2; do
  exits 0 "$wavefence" report "$first" "$second" "$third" "$third/" --json
  json_holds '.programs == 7000 and [.findings[].status] == ["new", "known", "gone"]
    and .findings[1].hits == 4'
done
folder=$(echo "$first"/findings/*)
json_holds ".name == \"../$markup\"" "$folder/finding.json"
holds "$folder/summary.md" '````'
lacks "$folder/witness.svg" "<img"
[[ $(grep -c RUN: "$folder/repro.ll") == 1 ]] || fail "repro.ll has a second RUN line"
holds "$first/report.md" 'a\|b \<img'
holds "$first/report.md" '| branch |'
json_holds '.version == "2.1.0" and ([.runs[0].results[].level] == ["error"])
  and (.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri | endswith("/min.litmus"))' \
  "$first/report.sarif"
cp "$first/report.html" "$scratch/alone.html"

# What cannot be read is named, and the rest is still reported.
exits 2 "$wavefence" report "$scratch/absent"
exits 2 "$wavefence" report "$scratch"
complains "neither campaign.json nor findings/"
finding=$(<"$folder/finding.json")
damage() {
  jq "$1" <<<"$finding" >"$folder/finding.json"
  exits 2 "$wavefence" report "$first"
  complains "$2"
  prints "1 known"
  holds "$first/report.html" "Left out"
}
damage '.format = 99' "its format is 99"
damage 'del(.litmus)' '"litmus" is missing'
damage '.witness.edges[0].to = 99' "edge 0"
damage '[]' 'no "format"'

needs chromium
flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync --user-data-dir="$scratch/profile")
((EUID != 0)) || flags+=(--no-sandbox)
# The page forbids scripts, so a frame around it asks what was drawn.
cat >"$scratch/frame.html" <<'END'
<iframe src="alone.html" width="400" onload="
  const page = this.contentDocument, root = page.documentElement;
  const texts = query => [...page.querySelectorAll(query)].map(node => node.textContent.trim());
  document.body.textContent = JSON.stringify({
    injected: page.querySelectorAll('#injected, script, link').length,
    shown: page.body.innerText.includes('AMDGPU ../\x3cimg/src=x/id=injected'),
    pictures: [...page.images].map(image => image.src.startsWith('data:') && image.naturalWidth != 0),
    fits: root.scrollWidth == root.clientWidth,
    headings: texts('h2'),
    coverage: texts('.coverage tr:not(.total) td'),
    lines: page.querySelectorAll('svg .line').length})"></iframe>
END
exits 0 timeout 120 chromium "${flags[@]}" --allow-file-access-from-files --log-level=3 --dump-dom "file://$scratch/frame.html"
sed -i 's/<[^>]*>//g' "$scratch/out"
json_holds '. == {injected: 0, shown: true, pictures: [true], fits: true, lines: 6,
  headings: ["New (1)", "Known (1)", "No longer reproducing (1)", "Progress", "Coverage"],
  coverage: ["12", "\u2013", "0", "\u2013"]}'
