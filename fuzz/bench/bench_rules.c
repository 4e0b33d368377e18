// Which of a design's rules the generator reaches, and what lowering costs.
//
// --runs is the number of programs on each target. With no --mcpu, each family
// is tried in each mode, and one with +precise-memory.
#include "bench/bench.h"

#include "base/clock.h"
#include "generate/generate.h"
#include "lower/engine.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEFAULT_PROGRAMS = 2000, BATCH = 50 };

typedef struct totals {
  uint64_t *uses;
  uint64_t kernels, instructions;
  double seconds;
} totals;

static void lower_batch(wf_engine *engine, wf_arena *scratch,
                        const wf_program *const *programs, totals *total) {
  double start = wf_cpu_seconds();
  for (int i = 0; i < BATCH; i++) {
    for (int thread = 0; thread < programs[i]->threads.count; thread++) {
      wf_code code;
      wf_error error;
      if (!wf_engine_lower(engine, scratch, programs[i], thread, &code, &error))
        continue;
      total->kernels++;
      total->instructions += (uint64_t)code.functions[0].instructions.count;
    }
    wf_arena_reset(scratch);
  }
  total->seconds += wf_cpu_seconds() - start;
}

static void try_target(const wf_bench_options *options, const wf_design *design,
                       const wf_target *target, totals *total) {
  wf_engine *engine = wf_new_engine(options->arena, design, target);
  wf_arena *arena = wf_arena_new(), *scratch = wf_arena_new();
  wf_random random = {options->seed};
  uint64_t runs = options->runs ? options->runs : DEFAULT_PROGRAMS;
  for (uint64_t done = 0; done < runs; done += BATCH) {
    const wf_program *programs[BATCH];
    wf_swarm swarm = wf_pick_swarm(&random, target, false);
    for (int i = 0; i < BATCH; i++)
      programs[i] = wf_generate(arena, &random, &swarm);
    lower_batch(engine, scratch, programs, total);
    wf_arena_reset(arena);
  }
  for (int i = 0; i < wf_design_rule_count(design); i++)
    total->uses[i] += wf_engine_rule_uses(engine, i);
  wf_arena_free(arena);
  wf_arena_free(scratch);
}

static void print_totals(const wf_design *design, const totals *total) {
  int count = wf_design_rule_count(design), reached = 0;
  puts("| Rule | Where | Uses |\n|---|---|--:|");
  for (int i = 0; i < count; i++) {
    wf_rule_label rule = wf_design_rule(design, i);
    printf("| %s | %s:%d | %" PRIu64 " |\n", rule.name, rule.file, rule.line,
           total->uses[i]);
    reached += total->uses[i] > 0;
  }
  double kernels = total->kernels ? (double)total->kernels : 1;
  printf("\n%d of %d rules reached in %" PRIu64
         " kernels, of %.1f instructions "
         "and %.1f microseconds of CPU each.\n",
         reached, count, total->kernels, (double)total->instructions / kernels,
         1e6 * total->seconds / kernels);
}

static bool run(const wf_bench_options *options, wf_error *error) {
  const char *name = options->backend.design;
  const wf_design *design =
      wf_load_design(options->arena, name ? name : "sound", error);
  wf_targets targets = options->targets;
  if (!design ||
      (!targets.count &&
       !wf_parse_targets(options->arena, "all,gfx1200+precise-memory", &targets,
                         error)))
    return false;
  totals total = {
      .uses = WF_NEW(options->arena, uint64_t, wf_design_rule_count(design))};
  for (int i = 0; i < targets.count; i++)
    try_target(options, design, &targets.items[i], &total);
  print_totals(design, &total);
  return true;
}

const wf_bench wf_bench_rules = {
    .name = "rules",
    .summary = "How often generated programs use each rule of a design",
    .run = run,
};
