// Where the runs of a kernel that spins may stop. Private to this room.
//
// A trip is idle if it changes no memory, meets no barrier, and leaves each
// live register as it was. Such a trip can be left out of an execution without
// changing its outcome, so the run need not be followed past it.
#ifndef WF_LANE_SPINNING_H
#define WF_LANE_SPINNING_H

#include "lane/explorer.h"

typedef enum wf_trip {
  WF_TRIP_USEFUL,
  WF_TRIP_IDLE,
  WF_TRIP_TOO_MANY,
} wf_trip;

void wf_prepare_spinning(wf_explorer *explorer);
// At a checkpoint, of the trip that ends there. `start` is an idle one's first
// step.
wf_trip wf_end_trip(wf_explorer *explorer, int *start);

#endif
