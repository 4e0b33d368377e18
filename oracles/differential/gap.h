// Reading code as both comparisons see it. Some instructions are anchors, and
// the gap before each is a list of steps: waits, which merge, and then a cache
// action or the anchor.
#ifndef WF_DIFFERENTIAL_GAP_H
#define WF_DIFFERENTIAL_GAP_H

#include "isa/assembly.h"

// Start one with its code. It runs on from each function into the next.
typedef struct wf_gap_reader {
  const wf_code *code;
  int function, index;
} wf_gap_reader;

typedef struct wf_gap_step {
  wf_wait wait;
  // After the wait: one of the two, or neither at the end of the code.
  const wf_instruction *action, *anchor;
} wf_gap_step;

// Asked of each instruction that is no wait and no cache action.
typedef bool wf_anchor_test(const wf_instruction *instruction,
                            const void *context);

// NULL at the end.
const wf_instruction *wf_next_instruction(wf_gap_reader *reader);
// A wait needs only its `wait`, and may have no opcode.
wf_gap_step wf_next_gap_step(wf_gap_reader *reader, wf_anchor_test *is_anchor,
                             const void *context);

#endif
