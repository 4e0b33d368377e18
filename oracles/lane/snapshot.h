// Saving a run, and going back to it. Private to this room.
#ifndef WF_LANE_SNAPSHOT_H
#define WF_LANE_SNAPSHOT_H

#include "lane/explorer.h"

void wf_save_run(wf_explorer *explorer, wf_snapshot *snapshot);
void wf_restore_run(wf_explorer *explorer, const wf_snapshot *snapshot);
// In every lane.
bool wf_same_register(const wf_lane_machine *machine, wf_lane_register a,
                      wf_lane_register b);

#endif
