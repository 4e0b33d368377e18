// `wavefence bench source`: the two evaluations of the source model on
// generated programs, their cost, and whether they agree.
#include "base/clock.h"
#include "bench/bench.h"
#include "generate/generate.h"
#include "program/litmus.h"
#include "program/to_graph.h"
#include "source/source.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_RUNS = 2000, Z3_PERIOD = 10, SECONDS_A_PROGRAM = 10 };

typedef struct timings {
  WF_LIST(double) seconds;
  int inconclusive, used_z3;
} timings;

typedef struct comparison {
  wf_arena *arena, *scratch;
  wf_solver *solver;
  timings by_solver[2];
  int disagreements;
} comparison;

static bool time_program(comparison *state, const wf_launch *launch,
                         wf_solver_kind kind, wf_allowed *allowed) {
  wf_source_options options = {
      .solver = state->solver, .kind = kind, .seconds = SECONDS_A_PROGRAM};
  timings *times = &state->by_solver[kind];
  wf_error reason;
  double start = wf_cpu_seconds();
  bool answered =
      wf_source_outcomes(state->scratch, launch, &options, allowed, &reason);
  *WF_PUSH(state->arena, &times->seconds) = wf_cpu_seconds() - start;
  times->inconclusive += !answered;
  times->used_z3 += allowed->used_z3;
  return answered;
}

static void compare(comparison *state, const wf_program *program, bool by_z3) {
  const wf_launch *launch = wf_launch_program(state->scratch, program);
  wf_allowed native;
  wf_allowed z3;
  if (!time_program(state, launch, WF_SOLVER_NATIVE, &native) || !by_z3 ||
      !time_program(state, launch, WF_SOLVER_Z3, &z3) ||
      (wf_covers_outcomes(launch, &native.outcomes, &z3.outcomes) &&
       wf_covers_outcomes(launch, &z3.outcomes, &native.outcomes)))
    return;
  state->disagreements++;
  wf_text text = {.arena = state->scratch};
  wf_print_litmus(&text, program);
  fputs(wf_text_string(&text), stderr);
}

static int compare_seconds(const void *a, const void *b) {
  const double *first = a;
  const double *second = b;
  return (*first > *second) - (*first < *second);
}

static void print_row(const char *name, timings *times) {
  double *seconds = times->seconds.items;
  int count = times->seconds.count;
  if (!count)
    return;
  qsort(seconds, (size_t)count, sizeof *seconds, compare_seconds);
  double total = 0;
  for (int i = 0; i < count; i++)
    total += seconds[i];
  printf("| %s | %d | %.0f | %.0f | %.0f | %d | %d |\n", name, count,
         1e6 * seconds[count / 2], 1e6 * total / count,
         1e6 * seconds[count - 1 - count / 100], times->used_z3,
         times->inconclusive);
}

static bool run(const wf_bench_options *options, wf_error *error) {
  wf_targets targets = options->targets;
  if (!targets.count &&
      !wf_parse_targets(options->arena, "all", &targets, error))
    return false;
  comparison state = {.arena = options->arena,
                      .scratch = wf_arena_new(),
                      .solver = wf_new_solver()};
  wf_random random = {options->seed};
  for (uint64_t i = 0; i < (options->runs ? options->runs : DEFAULT_RUNS);
       i++) {
    const wf_target *target =
        &targets.items[wf_random_below(&random, targets.count)];
    wf_swarm swarm = wf_pick_swarm(&random, target, false);
    compare(&state, wf_generate(state.scratch, &random, &swarm),
            i % Z3_PERIOD == 0);
    wf_arena_reset(state.scratch);
  }
  wf_arena_free(state.scratch);
  wf_free_solver(state.solver);
  puts("| Solver | Programs | Median CPU µs | Mean | 99th percentile | Used Z3 "
       "| Inconclusive |\n|---|--:|--:|--:|--:|--:|--:|");
  print_row("native", &state.by_solver[WF_SOLVER_NATIVE]);
  print_row("Z3", &state.by_solver[WF_SOLVER_Z3]);
  return !state.disagreements ||
         wf_fail(error, "the solvers disagree on %d programs",
                 state.disagreements);
}

const wf_bench wf_bench_source = {
    "source", "time the source model's two solvers, and compare their outcomes",
    run};
