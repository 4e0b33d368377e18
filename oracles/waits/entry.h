// What is known of a wave as it enters a function. Private to the wait checker.
#ifndef WF_WAITS_ENTRY_H
#define WF_WAITS_ENTRY_H

#include "waits/flow.h"
#include "waits/numbers.h"

// Whether the function is a kernel or a shader: it has a descriptor, or it ends
// the program and has no caller.
bool wf_starts_wave(const wf_function *function, const wf_wait_flow *flow);
int wf_lane_count_of(const wf_target *target, const wf_function *function);

// The waves that a workgroup has for sure, and that it may have.
typedef struct wf_wave_count {
  int least, most;
  bool is_stated; // the metadata lowers `most`, or fixes it
} wf_wave_count;

wf_wave_count wf_count_waves(const wf_function *function, int lane_count);
// What register `number` of opcodes/registers.h holds in that wave; -1 is any.
wf_number wf_entry_number(wf_numbers *numbers, const wf_target *target,
                          const wf_function *function, const wf_wait_flow *flow,
                          int wave, int number);

#endif
