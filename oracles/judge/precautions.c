#include "judge/precautions.h"

static const struct precaution {
  unsigned families;
  wf_event_kind kind;
  bool only_volatile;
  wf_queues drained;
  const char *doubt;
} precautions[] = {
    // llvm-project#154970 drops this wait only where a barrier can be backed
    // off.
    {WF_FAMILIES(WF_GFX6, WF_GFX9), WF_EVENT_SIGNAL, false,
     WF_COMPLETION_QUEUES,
     "reaches a barrier with an access in flight. This family cannot back off "
     "a barrier to handle a memory fault, which the model cannot judge"},
    // llc's feature waits-before-system-scope-stores. The manual gives no
    // reason.
    {WF_FAMILIES(WF_GFX12, WF_GFX12), WF_EVENT_STORE, true,
     WF_COMPLETION_QUEUES & ~WF_IN(LDS),
     "issues a volatile store with an access in flight. LLVM waits before such "
     "a store on gfx120x, for a reason that the model cannot judge"},
};

bool wf_has_precautions(const wf_target *target) {
  for (int i = 0; i < WF_COUNT(precautions); i++)
    if (precautions[i].families >> target->family & 1)
      return true;
  return false;
}

const char *wf_missing_precaution(const wf_target *target,
                                  const wf_event *event, const wf_node *node) {
  bool is_volatile =
      node && node->is_volatile && node->ordering == WF_PLAIN && !event->lds;
  for (const struct precaution *row = precautions;
       row < precautions + WF_COUNT(precautions); row++)
    if (row->families >> target->family & 1 && row->kind == event->kind &&
        row->drained & event->in_flight && (is_volatile || !row->only_volatile))
      return row->doubt;
  return NULL;
}
