// Running the machine from one pause to the next. Private to this room.
#ifndef WF_LANE_MACHINE_H
#define WF_LANE_MACHINE_H

#include "lane/state.h"

typedef enum wf_pause {
  WF_PAUSE_ACCESS,     // see wf_next_pending
  WF_PAUSE_LOOP,       // it has just jumped backwards
  WF_PAUSE_CHECKPOINT, // a loop starts next, in a kernel that spins
  WF_PAUSE_END,
  WF_PAUSE_FAILED,
} wf_pause;

wf_pause wf_run_machine(wf_lane_machine *machine);

#endif
