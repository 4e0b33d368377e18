// Judging the same code with both solvers.
#include "bench/agreement.h"

#include "base/clock.h"
#include "bench/weaken.h"
#include "generate/generate.h"
#include "pipeline/judging.h"
#include "program/litmus.h"
#include "search/seen.h"

#include <stdio.h>

enum { SWARM_SIZE = 8 };

static void compare(wf_judge *const judges[2], wf_arena *arena,
                    const wf_program *program, const wf_target *target,
                    const wf_code *threads, wf_agreement *total) {
  wf_verdict verdicts[2];
  for (int i = 0; i < 2; i++) {
    double start = wf_cpu_seconds();
    verdicts[i] = wf_judge_program(judges[i], arena, program, target, threads,
                                   WF_DEPTH_SCREEN);
    *(i ? &total->z3_cpu : &total->native_cpu) += wf_cpu_seconds() - start;
  }
  const wf_verdict *native = &verdicts[0], *z3 = &verdicts[1];
  bool own_bug = native->own_bug || z3->own_bug;
  if (!own_bug && (native->soundness == WF_INCONCLUSIVE ||
                   z3->soundness == WF_INCONCLUSIVE)) {
    total->undecided++;
    return;
  }
  total->programs++;
  total->unsound += z3->soundness == WF_UNSOUND;
  total->vacuous += z3->soundness == WF_SOUND && z3->vacuous;
  if (!own_bug && native->soundness == z3->soundness &&
      (z3->soundness != WF_SOUND || native->vacuous == z3->vacuous))
    return;
  total->disagreements++;
  wf_text text = {.arena = arena};
  wf_print_litmus(&text, program);
  wf_print_assembly(&text, target, threads, program->threads.count);
  fprintf(stderr, "The solvers disagree on %s:\n%s\n", target->name, text.data);
}

wf_agreement wf_measure_agreement(wf_backend *backend, const wf_target *target,
                                  uint64_t seed, uint64_t count) {
  wf_judge *judges[] = {
      wf_new_judge(&(wf_judge_options){.solver = WF_SOLVER_NATIVE}),
      wf_new_judge(&(wf_judge_options){.solver = WF_SOLVER_Z3})};
  wf_arena *keep = wf_arena_new(), *arena = wf_arena_new();
  wf_seen seen = wf_new_seen(keep, 1 << 20);
  wf_random random = {seed};
  wf_swarm swarm = {0};
  wf_agreement total = {0};
  for (uint64_t drawn = 0; total.programs + total.undecided < count; drawn++) {
    wf_arena_reset(arena);
    if (drawn % SWARM_SIZE == 0)
      swarm = wf_pick_swarm(&random, target, wf_backend_llc(backend) != NULL);
    const wf_program *program = wf_generate(arena, &random, &swarm);
    if (!wf_first_sight(&seen, wf_hash_program(program)))
      continue;
    wf_lowered lowered = wf_lower_one(backend, arena, target, program);
    if (lowered.status != WF_LOWERED)
      total.undecided++;
    else
      compare(judges, arena, program, target,
              drawn % 2 ? wf_weaken_code(arena, &random, lowered.threads,
                                         program->threads.count)
                        : lowered.threads,
              &total);
  }
  wf_arena_free(arena);
  wf_arena_free(keep);
  wf_free_judge(judges[0]);
  wf_free_judge(judges[1]);
  return total;
}
