// Whether the native screen and Z3 give the same verdicts, over all families.
#include "bench/bench.h"

#include "bench/agreement.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEFAULT_PROGRAMS = 100000 };

static void print_row(const char *name, const wf_agreement *row) {
  printf("| %s | %" PRIu64 " | %" PRIu64 " | %" PRIu64 " | %" PRIu64
         " | %" PRIu64 " | %.1f | %.1f |\n",
         name, row->programs, row->unsound, row->vacuous, row->disagreements,
         row->undecided, row->native_cpu, row->z3_cpu);
  fflush(stdout);
}

static bool run_agreement(const wf_bench_options *options, wf_error *error) {
  wf_targets targets = options->targets;
  if (!targets.count &&
      !wf_parse_targets(options->arena, "all", &targets, error))
    return false;
  wf_backend *backend = wf_new_backend(&options->backend, error);
  if (!backend)
    return false;
  uint64_t count = options->runs ? options->runs : DEFAULT_PROGRAMS;
  uint64_t each = (count - 1) / (uint64_t)targets.count + 1;
  puts("| Target | Programs | Unsound | Vacuous | Disagreements | Undecided | "
       "Screen (CPU s) | Z3 (CPU s) |\n|---|---|---|---|---|---|---|---|");
  wf_agreement total = {0};
  for (int i = 0; i < targets.count; i++) {
    wf_agreement row = wf_measure_agreement(
        backend, &targets.items[i], options->seed * 1000 + (uint64_t)i, each);
    print_row(targets.items[i].name, &row);
    total.programs += row.programs;
    total.unsound += row.unsound;
    total.vacuous += row.vacuous;
    total.disagreements += row.disagreements;
    total.undecided += row.undecided;
    total.native_cpu += row.native_cpu;
    total.z3_cpu += row.z3_cpu;
  }
  print_row("all", &total);
  wf_free_backend(backend);
  return !total.disagreements || wf_fail(error, "the solvers disagree");
}

const wf_bench wf_bench_agreement = {
    "agreement", "The native screen against Z3, on --runs programs",
    run_agreement};
