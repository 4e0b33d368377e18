// Mutation testing of the oracles: each small change to a sound design lowers
// programs until one of them is rejected.
#ifndef WF_BENCH_MUTATION_H
#define WF_BENCH_MUTATION_H

#include "lower/engine.h"
#include "rules/mutate.h"

#include <stdio.h>

typedef struct wf_mutant_fate {
  wf_design_mutant mutant;
  wf_engine *engine;
  int changed;              // programs that it lowered differently
  const wf_program *killer; // rejected, by Z3 too, and sound without the change
} wf_mutant_fate;

typedef WF_LIST(wf_mutant_fate) wf_mutant_fates;

typedef WF_LIST(const wf_program *) wf_directed_tests;

// The tests of the source tree that were written for one rule or one mutant.
bool wf_read_directed_tests(wf_arena *arena, wf_directed_tests *tests,
                            wf_error *error);

typedef struct wf_mutation_plan {
  wf_directed_tests directed; // these come first
  int systematic; // then programs from the start of generate/space.h
  int random;     // and then generated ones
  uint64_t seed;
} wf_mutation_plan;

wf_mutant_fates wf_run_mutants(wf_arena *arena, const wf_design *design,
                               const wf_target *target, wf_mutation_plan plan);

typedef struct wf_mutation_tally {
  int refuted, harmless, undecided; // weakenings, by the proof
  int contradicted; // proved harmless, and yet caught by the plan's programs
  int strengthenings, alarms;
} wf_mutation_tally;

// Logs each weakening that is not refuted, and each alarm that should not be.
wf_mutation_tally wf_tally_mutants(const wf_design *design,
                                   const wf_target *target,
                                   wf_mutation_plan plan, int jobs, FILE *log);

#endif
