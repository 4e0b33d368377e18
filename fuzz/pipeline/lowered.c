// Comparing lowerings, and the results of one that gave no code.
#include "pipeline/lowered.h"

#include <assert.h>

bool wf_is_same_code(const wf_lowered *a, const wf_lowered *b) {
  bool same = a->status == WF_LOWERED && b->status == WF_LOWERED;
  for (int thread = 0; same && thread < a->thread_count; thread++)
    same =
        wf_hash_code(&a->threads[thread]) == wf_hash_code(&b->threads[thread]);
  return same;
}

wf_lowered wf_refuse_program(wf_arena *arena, const wf_error *reason) {
  return (wf_lowered){.status = WF_LOWER_UNSUPPORTED,
                      .reason = wf_format(arena, "%s", reason->message)};
}

wf_lowered wf_kernel_failure(wf_arena *arena, const wf_llc_kernel *kernel) {
  static const unsigned statuses[] = {
      [WF_LLC_UNSUPPORTED] = WF_LOWER_UNSUPPORTED,
      [WF_LLC_CRASHED] = WF_LOWER_CRASHED,
      [WF_LLC_HUNG] = WF_LOWER_HUNG,
      [WF_LLC_UNREADABLE] = WF_LOWER_UNREADABLE,
      [WF_LLC_NOT_STARTED] = WF_LOWER_NOT_STARTED,
      [WF_LLC_OUT_OF_TIME] = WF_LOWER_OUT_OF_TIME};
  static_assert(WF_COUNT(statuses) == WF_LLC_OUT_OF_TIME + 1,
                "a row for each of llc's statuses");
  assert(statuses[kernel->status] != WF_LOWERED && kernel->reason);
  return (wf_lowered){.status = statuses[kernel->status],
                      .reason = wf_format(arena, "%s", kernel->reason)};
}
