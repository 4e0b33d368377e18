// `wavefence bench lane`: the lane executor against sequential runs of the
// source. Programs that do not agree go to standard error.
#include "base/random.h"
#include "bench/bench.h"
#include "bench/fidelity.h"

#include <stdio.h>

enum { BATCH = 25, DEFAULT_RUNS = 200 };

static void print_row(const char *name, const wf_fidelity *f) {
  double programs = f->programs ? f->programs : 1;
  printf("| %s | %d | %d | %d | %d | %d | %.1f | %.0f |\n", name, f->programs,
         f->threads, f->inconclusive, f->wrong_code, f->unfaithful,
         (double)f->runs / programs, 1e6 * f->cpu_seconds / programs);
}

static bool run(const wf_bench_options *options, wf_error *error) {
  wf_targets targets = options->targets;
  if (!targets.count &&
      !wf_parse_targets(options->arena, "all", &targets, error))
    return false;
  wf_backend *backend = wf_new_backend(&options->backend, error);
  if (!backend)
    return false;
  uint64_t runs = options->runs ? options->runs : DEFAULT_RUNS;
  wf_random seeds = {options->seed};
  wf_fidelity totals = {0};
  for (int t = 0; t < targets.count; t++)
    for (uint64_t done = 0; done < runs; done += BATCH) {
      wf_text log = {.arena = options->arena};
      wf_measure_fidelity(backend, &targets.items[t], wf_random_next(&seeds),
                          runs - done < BATCH ? (int)(runs - done) : BATCH,
                          &totals, &log);
      fputs(wf_text_string(&log), stderr);
    }
  wf_free_backend(backend);
  puts("| Lowered by | Programs | Threads | Inconclusive | Wrong code | Differ "
       "| Runs a program | CPU µs a program "
       "|\n|---|--:|--:|--:|--:|--:|--:|--:|");
  print_row(options->backend.llc ? options->backend.llc : "the engine",
            &totals);
  if (totals.unfaithful)
    return wf_fail(error, "some code differs from its source");
  return totals.programs > 0 || wf_fail(error, "no program could be lowered");
}

const wf_bench wf_bench_lane = {
    "lane", "compare traced assembly with sequential runs of its source", run};
