// Which registers matter where a loop starts, in a kernel that spins: those
// that some run goes on to read before it writes them. The sets grow as runs
// are followed. Private to this room.
#ifndef WF_LANE_LIVENESS_H
#define WF_LANE_LIVENESS_H

#include "lane/state.h"

// Each time that a run comes to the start of a loop is a checkpoint.
enum { WF_MAX_CHECKPOINTS = 1024 };

typedef struct wf_loop_liveness {
  bool live[WF_MAX_LANE_REGISTERS];
  bool relied_on; // a trip has been called idle
} wf_loop_liveness;

typedef struct wf_liveness {
  wf_loop_liveness *loops;
  int loop_of[WF_MAX_CHECKPOINTS];
  // For each register, the checkpoints that a read of it tells nothing new.
  uint16_t settled[WF_MAX_LANE_REGISTERS];
  bool outgrown; // a set has grown since it was relied on
} wf_liveness;

// A read, or a write to the active lanes.
void wf_note_use(wf_lane_machine *machine, int index, bool reads);
// Before the instruction runs.
void wf_note_uses(wf_lane_machine *machine, const wf_decoded *decoded);

#endif
