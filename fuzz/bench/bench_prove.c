// The proof of a design on each target, and its cost.

#include "bench/bench.h"
#include "verify/verify.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

static bool run(const wf_bench_options *options, wf_error *error) {
  wf_targets targets = options->targets;
  if (options->backend.llc)
    return wf_fail(error,
                   "only a design can be proved, so this takes no --llc");
  if (!targets.count &&
      !wf_parse_targets(options->arena, "all", &targets, error))
    return false;
  puts("| Target | Verdict | Statements | Tried | Programs | Seconds | CPU "
       "seconds |\n"
       "|---|---|--:|--:|--:|--:|--:|");
  for (int i = 0; i < targets.count; i++) {
    double started = (double)clock() / CLOCKS_PER_SEC;
    wf_verification *result =
        wf_verify(&(wf_verify_options){.subject = options->backend,
                                       .targets = {&targets.items[i], 1, 1},
                                       .jobs = wf_available_cores(),
                                       .prove = true},
                  error);
    if (!result)
      return false;
    const wf_target_progress *progress = &result->coverage.items->progress;
    printf("| %s | %s | %d | %d | %" PRIu64 " | %.0f | %.0f |\n",
           targets.items[i].name, wf_conclusion_name(wf_conclusion_of(result)),
           progress->statements, progress->kinds,
           result->results.tally.programs, result->results.seconds,
           (double)clock() / CLOCKS_PER_SEC - started);
    fflush(stdout);
    wf_free_verification(result);
  }
  return true;
}

const wf_bench wf_bench_prove = {"prove", "prove a design on each target", run};
