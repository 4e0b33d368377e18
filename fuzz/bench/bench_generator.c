// What the generator and the mutator make: how much of it is vacuous, what it
// costs to judge, and how often its threads recur.
#include "bench/bench.h"

#include "base/clock.h"
#include "generate/generate.h"
#include "pipeline/judging.h"
#include "program/abi.h"
#include "search/seen.h"

#include <stdio.h>

enum { DEFAULT_RUNS = 20000, SWARM_SIZE = 50, MUTATIONS = 4 };

typedef enum maker { GENERATED, MUTATED, CROSSED, MAKER_COUNT } maker;

typedef struct sample {
  const wf_bench_options *options;
  wf_targets targets;
  wf_backend *backend;
  wf_judge *judge;
  wf_arena *arena;
} sample;

typedef struct counts {
  uint64_t programs, vacuous, inconclusive, statements, threads, new_threads;
  wf_seen seen;
} counts;

static const wf_program *make(wf_arena *arena, maker way, wf_random *random,
                              const wf_swarm *swarm) {
  const wf_program *program = wf_generate(arena, random, swarm);
  for (int i = 0; way == MUTATED && i < MUTATIONS; i++)
    program = wf_mutate(arena, random, swarm, program);
  return way == CROSSED ? wf_cross(arena, random, swarm, program,
                                   wf_generate(arena, random, swarm))
                        : program;
}

static void count_swarm(const sample *from, maker way, wf_random *random,
                        int target_index, counts *sum) {
  const wf_target *target = &from->targets.items[target_index];
  wf_swarm swarm =
      wf_pick_swarm(random, target, from->options->backend.llc != NULL);
  const wf_program *programs[SWARM_SIZE];
  wf_lowered lowered[SWARM_SIZE];
  for (int i = 0; i < SWARM_SIZE; i++)
    programs[i] = make(from->arena, way, random, &swarm);
  wf_lower_batch(from->backend, from->arena, target, programs, SWARM_SIZE,
                 lowered);
  for (int i = 0; i < SWARM_SIZE; i++) {
    if (lowered[i].status == WF_LOWER_UNSUPPORTED)
      continue;
    wf_verdict verdict = {.soundness = WF_INCONCLUSIVE};
    if (lowered[i].status == WF_LOWERED)
      verdict = wf_judge_program(from->judge, from->arena, programs[i], target,
                                 lowered[i].threads, WF_DEPTH_SCREEN);
    sum->programs++;
    sum->vacuous += verdict.vacuous;
    sum->inconclusive += verdict.soundness == WF_INCONCLUSIVE;
    for (int t = 0; t < programs[i]->threads.count; t++, sum->threads++) {
      sum->statements +=
          (uint64_t)programs[i]->threads.items[t].statements.count;
      sum->new_threads += wf_first_sight(
          &sum->seen, wf_hash_thread(programs[i], t) + (uint64_t)target_index);
    }
  }
  wf_arena_reset(from->arena);
}

static void measure(const sample *from, maker way) {
  static const char *const names[] = {"generated", "mutated four times",
                                      "crossed"};
  const wf_bench_options *options = from->options;
  uint64_t runs = options->runs ? options->runs : DEFAULT_RUNS;
  counts sum = {.seen = wf_new_seen(options->arena, 1 << 22)};
  wf_random random = {options->seed};
  double start = wf_cpu_seconds();
  for (uint64_t swarm = 0; swarm * SWARM_SIZE < runs; swarm++)
    count_swarm(from, way, &random,
                (int)(swarm % (uint64_t)from->targets.count), &sum);
  double programs = sum.programs ? (double)sum.programs : 1;
  printf("| %s | %llu | %.1f%% | %.2f%% | %.1f | %.2f | %.2f | %.0f |\n",
         names[way], (unsigned long long)sum.programs,
         100 * (double)sum.vacuous / programs,
         100 * (double)sum.inconclusive / programs,
         (double)sum.statements / programs, (double)sum.threads / programs,
         (double)sum.new_threads / programs,
         1e6 * (wf_cpu_seconds() - start) / programs);
}

static bool run_generator(const wf_bench_options *options, wf_error *error) {
  sample from = {.options = options, .targets = options->targets};
  if (!from.targets.count &&
      !wf_parse_targets(options->arena, "all", &from.targets, error))
    return false;
  from.backend = wf_new_backend(&options->backend, error);
  if (!from.backend)
    return false;
  from.judge = wf_new_judge(&(wf_judge_options){.solver = WF_SOLVER_NATIVE});
  from.arena = wf_arena_new();
  puts("| Programs | Count | Vacuous | Inconclusive | Statements | Threads | "
       "New "
       "threads | CPU without llc (us) |\n|---|--:|--:|--:|--:|--:|--:|--:|");
  for (maker way = 0; way < MAKER_COUNT; way++)
    measure(&from, way);
  wf_arena_free(from.arena);
  wf_free_judge(from.judge);
  wf_free_backend(from.backend);
  return true;
}

const wf_bench wf_bench_generator = {
    "generator", "the vacuous share, size and cost of random programs",
    run_generator};
