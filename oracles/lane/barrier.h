// Split barriers: the workgroup's, the cluster's and the named ones. Private to
// this room.
#ifndef WF_LANE_BARRIER_H
#define WF_LANE_BARRIER_H

#include "lane/state.h"

// The current instruction signals, waits, initializes or joins.
bool wf_execute_barrier(wf_lane_machine *machine, wf_shape shape);

#endif
