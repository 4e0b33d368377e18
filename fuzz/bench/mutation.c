// Each program is lowered by the design, and by each live mutant of a rule that
// it used. Code that is the same is not judged again.
#include "bench/mutation.h"

#include "base/file.h"
#include "generate/generate.h"
#include "generate/space.h"
#include "pipeline/judging.h"
#include "program/litmus.h"
#include "program/support.h"
#include "prove/slack.h"

typedef struct hunt {
  wf_arena *arena, *scratch;
  const wf_target *target;
  wf_engine *original;
  wf_judge *screen, *z3;
  wf_mutant_fates fates;
} hunt;

typedef struct lowering {
  wf_code threads[WF_MAX_THREADS];
  uint64_t hash;
} lowering;

static bool lower(const hunt *h, wf_engine *engine, const wf_program *program,
                  lowering *result) {
  wf_error error;
  result->hash = 0;
  for (int t = 0; t < program->threads.count; t++) {
    if (!wf_engine_lower(engine, h->scratch, program, t, &result->threads[t],
                         &error))
      return false;
    result->hash = 31 * result->hash + wf_hash_code(&result->threads[t]);
  }
  return true;
}

static wf_soundness judge(const hunt *h, wf_judge *by,
                          const wf_program *program, const lowering *code) {
  return wf_judge_program(by, h->scratch, program, h->target, code->threads,
                          WF_DEPTH_SCREEN)
      .soundness;
}

static uint64_t rule_uses(const hunt *h, const wf_mutant_fate *fate) {
  int rule = fate->mutant.rule;
  return rule < 0 ? 0 : wf_engine_rule_uses(h->original, rule);
}

static void try_program(hunt *h, const wf_program *program) {
  uint64_t *uses_before = WF_NEW(h->scratch, uint64_t, h->fates.count);
  for (int i = 0; i < h->fates.count; i++)
    uses_before[i] = rule_uses(h, &h->fates.items[i]);
  lowering original, changed;
  if (!lower(h, h->original, program, &original))
    return;
  for (int i = 0; i < h->fates.count; i++) {
    wf_mutant_fate *fate = &h->fates.items[i];
    if (fate->killer ||
        (fate->mutant.rule >= 0 && rule_uses(h, fate) == uses_before[i]) ||
        !lower(h, fate->engine, program, &changed) ||
        changed.hash == original.hash)
      continue;
    fate->changed++;
    if (judge(h, h->screen, program, &changed) == WF_UNSOUND &&
        judge(h, h->screen, program, &original) == WF_SOUND &&
        judge(h, h->z3, program, &changed) == WF_UNSOUND)
      fate->killer = wf_copy_program(h->arena, program);
  }
}

// A cluster acts as the agent, so the test holds at that scope too.
static void try_directed_test(hunt *h, const wf_program *program) {
  wf_error reason;
  if (!wf_target_runs(h->target, program, &reason))
    return;
  try_program(h, program);
  wf_program *twin = wf_copy_program(h->scratch, program);
  for (int t = 0; t < twin->threads.count; t++) {
    wf_thread *thread = &twin->threads.items[t];
    for (int i = 0; i < thread->statements.count; i++)
      if (thread->statements.items[i].scope == WF_AGENT)
        thread->statements.items[i].scope = WF_CLUSTER;
  }
  if (wf_target_runs(h->target, twin, &reason))
    try_program(h, twin);
}

bool wf_read_directed_tests(wf_arena *arena, wf_directed_tests *tests,
                            wf_error *error) {
  static const char *const folders[] = {"corpus/designs/witnesses",
                                        "corpus/mutation"};
  for (int f = 0; f < WF_COUNT(folders); f++) {
    wf_strings names = wf_list_folder(arena, folders[f]);
    if (!names.count)
      return wf_fail(error,
                     "there are no tests in %s; run this in the source tree",
                     folders[f]);
    for (int i = 0; i < names.count; i++) {
      if (!wf_ends_with(names.items[i], ".litmus"))
        continue;
      const wf_program *program = wf_read_litmus_file(
          arena, wf_format(arena, "%s/%s", folders[f], names.items[i]), error);
      if (!program)
        return false;
      *WF_PUSH(arena, tests) = program;
    }
  }
  return true;
}

wf_mutant_fates wf_run_mutants(wf_arena *arena, const wf_design *design,
                               const wf_target *target, wf_mutation_plan plan) {
  hunt h = {.arena = arena,
            .scratch = wf_arena_new(),
            .target = target,
            .original = wf_new_engine(arena, design, target),
            .screen =
                wf_new_judge(&(wf_judge_options){.solver = WF_SOLVER_NATIVE}),
            .z3 = wf_new_judge(&(wf_judge_options){.solver = WF_SOLVER_Z3})};
  wf_design_mutants mutants = wf_mutate_design(arena, design, target);
  for (int i = 0; i < mutants.count; i++)
    *WF_PUSH(arena, &h.fates) = (wf_mutant_fate){
        .mutant = mutants.items[i],
        .engine = wf_new_engine(arena, mutants.items[i].design, target)};
  for (int i = 0; i < plan.directed.count; i++)
    try_directed_test(&h, plan.directed.items[i]);
  const wf_space *space =
      wf_new_space(arena, target, WF_SPACE_DEFAULT_THREADS, false);
  for (int i = 0; i < plan.systematic && i < wf_space_size(space); i++) {
    wf_arena_reset(h.scratch);
    try_program(&h, wf_space_program(h.scratch, space, i));
  }
  wf_random random = {plan.seed};
  for (int i = 0; i < plan.random; i++) {
    wf_arena_reset(h.scratch);
    wf_swarm swarm = wf_pick_swarm(&random, target, false);
    try_program(&h, wf_generate(h.scratch, &random, &swarm));
  }
  wf_free_judge(h.screen);
  wf_free_judge(h.z3);
  wf_arena_free(h.scratch);
  return h.fates;
}

static void log_alarm(wf_arena *arena, FILE *log, const wf_target *target,
                      const wf_mutant_fate *fate) {
  wf_text text = {.arena = arena};
  wf_print_litmus(&text, fate->killer);
  fprintf(log, "%s: %s: SHOULD BE SOUND, and is not on\n%s", target->name,
          fate->mutant.description, wf_text_string(&text));
}

wf_mutation_tally wf_tally_mutants(const wf_design *design,
                                   const wf_target *target,
                                   wf_mutation_plan plan, int jobs, FILE *log) {
  wf_arena *arena = wf_arena_new();
  wf_mutation_tally tally = {0};
  wf_mutant_fates fates = wf_run_mutants(arena, design, target, plan);
  wf_weakenings weakenings = {0};
  wf_decide_weakenings(arena, design, target, &(wf_slack_options){.jobs = jobs},
                       &weakenings);
  const wf_weakening *next = weakenings.items;
  for (const wf_mutant_fate *fate = fates.items;
       fate < fates.items + fates.count; fate++) {
    if (fate->mutant.mutation == WF_MUTATION_STRENGTHEN) {
      tally.strengthenings++;
      tally.alarms += fate->killer != NULL;
      if (fate->killer)
        log_alarm(arena, log, target, fate);
      continue;
    }
    const wf_variant_verdict *verdict = &next++->verdict;
    tally.refuted += verdict->soundness == WF_UNSOUND;
    tally.harmless += verdict->soundness == WF_SOUND;
    tally.undecided += verdict->soundness == WF_INCONCLUSIVE;
    tally.contradicted += verdict->soundness != WF_UNSOUND && fate->killer;
    if (verdict->soundness != WF_UNSOUND && fate->killer)
      log_alarm(arena, log, target, fate);
    else if (verdict->soundness != WF_UNSOUND)
      fprintf(log, "%s: %s: changes %d programs: %s\n", target->name,
              fate->mutant.description, verdict->changed,
              verdict->reason ? verdict->reason : "harmless");
  }
  wf_arena_free(arena);
  return tally;
}
