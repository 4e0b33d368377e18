// Random narrow holes in the design `sound`, against the proof.
#include "bench/bench.h"
#include "bench/holes.h"

#include <inttypes.h>

enum { DEFAULT_HOLES = 500, SEARCHES = 3000 };

static bool run(const wf_bench_options *options, wf_error *error) {
  wf_targets targets = options->targets;
  const wf_design *design = wf_load_design(options->arena, "sound", error);
  if (!design || (!targets.count &&
                  !wf_parse_targets(options->arena, "all", &targets, error)))
    return false;
  int holes = options->runs && options->runs < INT32_MAX ? (int)options->runs
                                                         : DEFAULT_HOLES;
  wf_hole_tally tally = {0};
  for (int i = 0; i < targets.count; i++)
    wf_cut_holes(design, &targets.items[i], (holes + i) / targets.count,
                 SEARCHES, options->seed + (uint64_t)i, stderr, &tally);
  printf("| Holes | Refuted | Proved harmless | Undecided | Random programs "
         "that those change | Contradicted |\n"
         "|--:|--:|--:|--:|--:|--:|\n| %d | %d | %d | %d | %" PRId64
         " | %d |\n",
         holes, tally.refuted, tally.harmless, tally.undecided, tally.searched,
         tally.contradicted);
  return true;
}

const wf_bench wf_bench_holes = {
    "holes", "cut narrow holes into the rules, and refute or prove each", run};
