// The numbers in a wave's registers, on one path. Private to the wait checker.
#ifndef WF_WAITS_VALUES_H
#define WF_WAITS_VALUES_H

#include "waits/numbers.h"
#include "waits/slice.h"

enum { WF_OUTCOME_LIMIT = 8 };

// The tests that earlier branches found true, the latest first; then zeros.
typedef struct wf_test_outcomes {
  int32_t tests[WF_OUTCOME_LIMIT];
} wf_test_outcomes;

typedef struct wf_values {
  const wf_slice *slice;
  wf_numbers *numbers;
  bool in_loop;
  wf_test_outcomes outcomes;
  // Only a live slot has a meaning. `used` lists those set since the last
  // wf_clear_values, and the others hold any number.
  wf_number slots[WF_SLOT_COUNT];
  bool is_used[WF_SLOT_COUNT];
  int16_t used[WF_SLOT_COUNT];
  int used_count;
} wf_values;

void wf_clear_values(wf_values *values);
wf_number wf_slot_value(const wf_values *values, int slot); // any, for -1
void wf_set_slot(wf_values *values, int slot, wf_number number);
// Word `word` of an operand of the instruction at `at`, or of its second half.
wf_number wf_operand_value(const wf_values *values, int at,
                           const wf_instruction *half, int index, int word);
// False if the mask is not known.
bool wf_known_mask(const wf_values *values, const wf_number words[2],
                   uint64_t *mask);
bool wf_known_exec(const wf_values *values, uint64_t *mask);

// Drops all that was known of an earlier trip's leaves.
void wf_forget_leaves(wf_values *values, uint64_t loop_leaves);
// The number, with its test decided if the outcomes decide that.
wf_number wf_settle_number(const wf_values *values, wf_number number);
void wf_add_outcome(wf_test_outcomes *outcomes, int32_t test);

#endif
