// Telling an execution in the terms of caches and counters.
#ifndef WF_JUDGE_STORY_H
#define WF_JUDGE_STORY_H

#include "hardware/execution.h"

typedef struct wf_telling {
  const char *label;    // "W data=1"
  const char *cache;    // "stale in GL1", or NULL
  const char *sentence; // "P0 stores data=1."
} wf_telling;

// Of a cache action, a barrier, or an access that has points.
wf_telling wf_tell_event(wf_arena *arena, const wf_traced_launch *subject,
                         const wf_execution *execution, int index);
// Which caches the threads share; NULL for a single thread.
const char *wf_tell_placement(wf_arena *arena, const wf_machine *machine,
                              wf_placement placement);

#endif
