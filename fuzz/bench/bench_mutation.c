// Each single weakening of a proved design is refuted or proved harmless. A
// search of other programs checks those proofs, and that no strengthening
// raises an alarm. What is not refuted goes to standard error.
#include "bench/bench.h"
#include "bench/mutation.h"
#include "search/options.h"

#include <stdio.h>

enum { DEFAULT_RUNS = 6000 };

static void print_row(const char *name, const wf_mutation_tally *t) {
  printf("| %s | %d | %d | %d | %d | %d | %d | %d |\n", name,
         t->refuted + t->harmless + t->undecided, t->refuted, t->harmless,
         t->undecided, t->contradicted, t->strengthenings, t->alarms);
  fflush(stdout);
}

static bool run(const wf_bench_options *options, wf_error *error) {
  wf_targets targets = options->targets;
  if (options->backend.llc)
    return wf_fail(error, "mutation changes a design, so it takes no --llc");
  const char *name =
      options->backend.design ? options->backend.design : "sound";
  const wf_design *design = wf_load_design(options->arena, name, error);
  if (!design || (!targets.count &&
                  !wf_parse_targets(options->arena, "all", &targets, error)))
    return false;
  int runs = !options->runs              ? DEFAULT_RUNS
             : options->runs > INT32_MAX ? INT32_MAX
                                         : (int)options->runs;
  wf_mutation_plan plan = {
      .systematic = runs, .random = runs / 3, .seed = options->seed};
  if (!wf_read_directed_tests(options->arena, &plan.directed, error))
    return false;
  puts("| Target | Weakenings | Refuted | Proved harmless | Undecided | "
       "Contradicted | Strengthenings | False alarms |\n"
       "|---|--:|--:|--:|--:|--:|--:|--:|");
  wf_mutation_tally all = {0};
  for (int i = 0; i < targets.count; i++) {
    wf_mutation_tally here = wf_tally_mutants(design, &targets.items[i], plan,
                                              wf_available_cores(), stderr);
    print_row(targets.items[i].name, &here);
    all.refuted += here.refuted;
    all.harmless += here.harmless;
    all.undecided += here.undecided;
    all.contradicted += here.contradicted;
    all.strengthenings += here.strengthenings;
    all.alarms += here.alarms;
  }
  print_row("all", &all);
  return true;
}

const wf_bench wf_bench_mutation = {
    "mutation", "weaken each rule of a design, and refute or prove each result",
    run};
