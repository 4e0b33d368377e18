// The paths that one lane can take. A plain control-flow graph has others, such
// as skipping both arms of a divergent branch.
#ifndef WF_PAIRS_LANES_H
#define WF_PAIRS_LANES_H

#include "pairs/layout.h"

// A stretch, as it is reached with some values of the masks.
typedef struct wf_visit {
  int stretch;
  bool active; // the lane's bit of EXEC
} wf_visit;

typedef struct wf_lane_graph {
  WF_LIST(wf_visit) visits;
  wf_block_order order; // of those
} wf_lane_graph;

// False if the masks take too many values.
bool wf_follow_lane(wf_arena *arena, const wf_device *device,
                    const wf_layout *layout, const wf_labels *labels,
                    wf_lane_graph *graph);

#endif
