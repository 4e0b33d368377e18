// What holds of a launch's cells and nodes on every path.
//
// A cell is one word of memory, named by its slot in the outcome. Each lane is
// a thread of the memory model, and here lanes are numbered over the whole
// launch.
#ifndef WF_SOURCE_SURVEY_H
#define WF_SOURCE_SURVEY_H

#include "graph/launch.h"

enum { WF_MAX_CELL_VALUES = 8 };

typedef struct wf_cell_use {
  uint32_t lanes;   // that access it, a bit for each
  uint32_t strays;  // the lanes that some access to it is not inclusive with
  uint32_t writers; // among the lanes
  bool written;
  bool needs_events; // even in one lane: a DMA is outside program order
  bool orders;       // its accesses make others available or visible
  bool gets_undef;   // some write may store that
  // All that it can hold, or a count of 0 if that is not known.
  uint32_t values[WF_MAX_CELL_VALUES];
  int value_count;
} wf_cell_use;

typedef struct wf_survey {
  wf_cell_use *cells;
  bool spins;
  bool has_availability; // some access is av, or some operation av(none)
  // In a thread that spins, the nodes whose values can matter.
  const bool *live[WF_MAX_THREADS];
} wf_survey;

wf_survey wf_survey_launch(wf_arena *arena, const wf_launch *launch);
// The instance of `scope` around a lane of `thread`, a bit for each lane.
uint32_t wf_lanes_in_scope(const wf_launch *launch, wf_scope scope, int thread,
                           int lane);

// A cell that one lane has to itself, or that nobody writes, needs none.
static inline bool wf_cell_has_events(const wf_cell_use *use) {
  return use->orders || (use->written && (use->needs_events ||
                                          (use->lanes & (use->lanes - 1))));
}

// False only if no read of it can race or find undef.
static inline bool wf_cell_may_be_undefined(const wf_cell_use *use) {
  return use->written &&
         (use->gets_undef || use->needs_events || (use->lanes & use->strays));
}

#endif
