// A request to shared memory becomes a pending access for each cell. Private to
// this room.
#ifndef WF_LANE_ISSUE_H
#define WF_LANE_ISSUE_H

#include "lane/request.h"

// Of the machine's lane.
bool wf_issue_request(wf_lane_machine *machine, const wf_lane_request *r);

#endif
