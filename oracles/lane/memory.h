// The memory instructions. Private to this room.
#ifndef WF_LANE_MEMORY_H
#define WF_LANE_MEMORY_H

#include "lane/state.h"

bool wf_execute_memory(wf_lane_machine *machine);

#endif
