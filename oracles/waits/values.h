// What is known of the integers in registers, as far as LDS addresses need it.
// Private to the wait checker.
#ifndef WF_WAITS_VALUES_H
#define WF_WAITS_VALUES_H

#include "waits/flow.h"

// Every lane holds `base` plus something from `low` to `high`.
typedef struct wf_wait_value {
  bool known;
  bool reaches_low; // the workgroup's first lane holds exactly base + low
  int32_t base;     // 0, or a name for one unknown but uniform number
  uint32_t low, high;
} wf_wait_value;

typedef struct wf_values {
  wf_wait_value scalar[WF_SGPR_COUNT], vector[256];
  bool narrowed; // EXEC has changed, so a vector write may spare some lanes
} wf_values;

wf_wait_value wf_value_of(const wf_values *values, const wf_operand *operand);
wf_wait_value wf_add_to_value(wf_wait_value value, int64_t amount);

typedef void wf_value_visitor(void *context, int instruction,
                              const wf_values *before);
// Visits each reachable instruction, last with what holds on all paths to it.
void wf_visit_values(wf_arena *arena, const wf_target *target,
                     const wf_function *function, const wf_wait_flow *flow,
                     wf_value_visitor *visit, void *context);

#endif
