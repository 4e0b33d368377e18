// Which barrier operations of a path come before which.
#ifndef WF_SOURCE_BARRIERS_H
#define WF_SOURCE_BARRIERS_H

#include "graph/launch.h"

// A whole barrier is two of these.
typedef struct wf_barrier_step {
  int barrier;
  bool waits; // otherwise it arrives
  // For each lane, the number after that of its last arrival that comes before
  // this step's end, directly or through other barriers; or 0.
  int *arrivals_before;
} wf_barrier_step;

// A lane's steps are consecutive.
typedef struct wf_barrier_steps {
  WF_LIST(wf_barrier_step) steps;
  int first[WF_MAX_THREADS + 1]; // of each lane
  int threads[WF_MAX_THREADS];   // of each lane
  int lane_count;
  uint32_t unfinished; // the lanes that stop short of their thread's end
} wf_barrier_steps;

// Fills in `arrivals_before`. False if some wait can never end.
bool wf_run_barriers(wf_arena *arena, const wf_launch *launch,
                     wf_barrier_steps *all);

// Whether an arrival of `lane` from step `from` on comes before the point of
// `other` at which step `to` is next.
static inline bool wf_barriers_lead(const wf_barrier_steps *all, int lane,
                                    int from, int other, int to) {
  return to > all->first[other] &&
         all->steps.items[to - 1].arrivals_before[lane] > from;
}

#endif
