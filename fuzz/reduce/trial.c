// Lowering and judging for the reducer.
#include "reduce/trial.h"

#include "base/clock.h"
#include "program/support.h"

#include <string.h>

wf_lead wf_lead_of(const wf_program *program, const wf_fault *fault) {
  return (wf_lead){program, fault->signature, fault->place.thread};
}

const wf_fault *wf_find_fault(const wf_verdict *verdict, const char *signature,
                              int thread) {
  for (int i = 0; i < verdict->faults.count; i++) {
    const wf_fault *fault = &verdict->faults.items[i];
    if (strcmp(fault->signature, signature) == 0 &&
        (thread < 0 || fault->place.thread == thread))
      return fault;
  }
  return NULL;
}

wf_verdict wf_try_program(const wf_reducer *reducer, wf_arena *arena,
                          const wf_program *program, wf_depth depth,
                          const wf_code **threads) {
  wf_lowered lowered =
      wf_lower_one(reducer->backend, arena, &reducer->target, program);
  if (threads)
    *threads = lowered.threads;
  if (lowered.status != WF_LOWERED)
    return (wf_verdict){.soundness = WF_INCONCLUSIVE, .reason = lowered.reason};
  return wf_judge_program(reducer->judge, arena, program, &reducer->target,
                          lowered.threads, depth);
}

bool wf_add_trial(const wf_reducer *reducer, wf_trials *trials,
                  wf_draft draft) {
  wf_error ignored;
  if (!wf_validate_program(draft.program, "draft", &ignored) ||
      !wf_target_runs(&reducer->target, draft.program, &ignored))
    return false;
  *WF_PUSH(draft.arena, trials) = (wf_trial){.draft = draft};
  return true;
}

void wf_lower_trials(const wf_reducer *reducer, wf_arena *arena,
                     wf_trials *trials) {
  if (!trials->count)
    return;
  const wf_program **programs =
      WF_NEW(arena, const wf_program *, trials->count);
  wf_lowered *results = WF_NEW(arena, wf_lowered, trials->count);
  for (int i = 0; i < trials->count; i++)
    programs[i] = trials->items[i].draft.program;
  wf_lower_batch(reducer->backend, arena, &reducer->target, programs,
                 trials->count, results);
  for (int i = 0; i < trials->count; i++)
    trials->items[i].lowered = results[i];
}

bool wf_out_of_time(const wf_reducer *reducer) {
  return (reducer->deadline > 0 && wf_wall_seconds() > reducer->deadline) ||
         (reducer->interrupted && reducer->interrupted(reducer->context));
}

bool wf_trial_fails(const wf_reducer *reducer, const wf_trial *trial,
                    const char *signature) {
  if (trial->lowered.status != WF_LOWERED || wf_out_of_time(reducer))
    return false;
  wf_arena *arena = wf_arena_new();
  wf_verdict verdict = wf_judge_program(reducer->judge, arena,
                                        trial->draft.program, &reducer->target,
                                        trial->lowered.threads, WF_DEPTH_CAUSE);
  bool fails = wf_find_fault(&verdict, signature, trial->draft.thread) != NULL;
  wf_arena_free(arena);
  return fails;
}
