// The names of obligations, and how their states change.
#include "verdict/obligation.h"

#include <assert.h>

static_assert(WF_OPEN == 0, "what nobody has judged is open");

const char *wf_obligation_kind_name(wf_obligation_kind kind) {
  static const char *const names[] = {
      [WF_OBLIGATION_MEANING] = "meaning",
      [WF_OBLIGATION_BOUNDS] = "bounds",
      [WF_OBLIGATION_PROGRESS] = "progress",
      [WF_OBLIGATION_REGISTER_WAITS] = "register-waits",
      [WF_OBLIGATION_PRECAUTIONS] = "precautions",
      [WF_OBLIGATION_OUTCOMES] = "outcomes",
      [WF_OBLIGATION_CONDITION] = "condition",
      [WF_OBLIGATION_VISIBILITY] = "visibility",
      [WF_OBLIGATION_VOLATILE_NUMBER] = "volatile-number",
      [WF_OBLIGATION_VOLATILE_ORDER] = "volatile-order",
      [WF_OBLIGATION_RELEASE] = "release",
      [WF_OBLIGATION_ACQUIRE] = "acquire",
      [WF_OBLIGATION_RELAY] = "relay",
      [WF_OBLIGATION_ONWARD] = "onward",
      [WF_OBLIGATION_SEQ_CST] = "seq_cst",
      [WF_OBLIGATION_SCOPE] = "scope",
      [WF_OBLIGATION_BARRIER] = "barrier",
      [WF_OBLIGATION_DMA] = "dma",
      [WF_OBLIGATION_SCALAR_LOAD] = "scalar-load",
      [WF_OBLIGATION_WAIT] = "wait"};
  static_assert(WF_COUNT(names) == WF_OBLIGATION_KIND_COUNT, "a name for each");
  return names[kind];
}

const char *wf_obligation_state_name(wf_obligation_state state) {
  static const char *const names[] = {
      [WF_OPEN] = "open", [WF_HELD] = "held", [WF_BROKEN] = "broken"};
  static_assert(WF_COUNT(names) == WF_OBLIGATION_STATE_COUNT,
                "a name for each");
  return names[state];
}

int wf_add_obligation(wf_arena *arena, wf_obligations *list,
                      wf_obligation_kind kind, wf_node_site first,
                      wf_node_site second) {
  *WF_PUSH(arena, list) =
      (wf_obligation){.kind = kind, .first = first, .second = second};
  return list->count - 1;
}

void wf_break_obligation(wf_obligation *obligation) {
  obligation->state = WF_BROKEN;
  obligation->reason = NULL;
}

void wf_doubt_obligation(wf_obligation *obligation, const char *reason) {
  assert(reason);
  if (obligation->state == WF_BROKEN || obligation->reason)
    return;
  obligation->state = WF_OPEN;
  obligation->reason = reason;
}

void wf_hold_obligation(wf_obligation *obligation) {
  if (obligation->state == WF_OPEN && !obligation->reason)
    obligation->state = WF_HELD;
}
