// Whether an access is within what the launch gave its kernel. Private to this
// room.
#ifndef WF_LANE_BOUNDS_H
#define WF_LANE_BOUNDS_H

#include "lane/request.h"

// Both end the tracing and return false if it is not.
bool wf_find_cell(wf_lane_machine *machine, wf_word address, int *cell);
// The limits that its descriptor, or M0, sets.
bool wf_check_range(wf_lane_machine *machine, const wf_lane_request *r);

#endif
