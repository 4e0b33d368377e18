// The reducer's search for a smaller program.
#ifndef WF_REDUCE_SHRINK_H
#define WF_REDUCE_SHRINK_H

#include "reduce/candidate.h"

typedef struct wf_shrunk {
  wf_draft draft;
  bool finished;       // no single step is left; false if time ran out
  bool held_by_a_race; // some step would keep the fault, but adds a race
} wf_shrunk;

// If the alarm is `nearly_minimal`, all its steps share one run of llc.
wf_shrunk wf_shrink(const wf_reducer *reducer, wf_arena *arena,
                    wf_litmus_alarm alarm, bool may_race, bool nearly_minimal);

#endif
