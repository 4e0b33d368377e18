// The results of a lowering that gave no code.
#include "pipeline/lowered.h"

#include <assert.h>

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
