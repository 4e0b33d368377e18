// Lowering and judging drafts.
#include "reduce/candidate.h"

#include "program/support.h"

#include <assert.h>

bool wf_offer_draft(const wf_reducer *reducer, wf_reduce_candidates *candidates,
                    wf_draft draft) {
  wf_error ignored;
  if (!wf_validate_program(draft.program, "draft", &ignored) ||
      !wf_target_runs(&reducer->target, draft.program, &ignored))
    return false;
  assert(draft.thread < draft.program->threads.count);
  *WF_PUSH(draft.arena, candidates) = (wf_reduce_candidate){.draft = draft};
  return true;
}

void wf_lower_candidates(const wf_reducer *reducer, wf_arena *arena,
                         wf_reduce_candidates *candidates) {
  if (!candidates->count)
    return;
  const wf_program **programs =
      WF_NEW(arena, const wf_program *, candidates->count);
  wf_lowered *results = WF_NEW(arena, wf_lowered, candidates->count);
  for (int i = 0; i < candidates->count; i++)
    programs[i] = candidates->items[i].draft.program;
  wf_lower_batch(reducer->backend, arena, &reducer->target, programs,
                 candidates->count, results);
  for (int i = 0; i < candidates->count; i++)
    candidates->items[i].lowered = results[i];
}

bool wf_candidate_fails(const wf_reducer *reducer,
                        const wf_reduce_candidate *candidate,
                        const char *signature) {
  assert(candidate->lowered.threads || candidate->lowered.reason);
  if (candidate->lowered.status != WF_LOWERED || wf_out_of_time(reducer))
    return false;
  wf_arena *arena = wf_arena_new();
  wf_verdict verdict = wf_judge_program(
      reducer->judge, arena, candidate->draft.program, &reducer->target,
      candidate->lowered.threads, WF_DEPTH_CAUSE);
  bool fails =
      wf_find_fault(&verdict, signature, candidate->draft.thread) != NULL;
  wf_arena_free(arena);
  return fails;
}
