// What the accesses of a run read and write. Private to this room.
#ifndef WF_LANE_ACCESS_H
#define WF_LANE_ACCESS_H

#include "lane/explorer.h"

// What the pending access may read. The first is what a sequential run reads.
// Returns whether no other thread writes the cell.
bool wf_list_candidates(const wf_explorer *explorer, wf_candidates *candidates);
// Performs the pending access. False if the run need not be followed further,
// or the machine failed.
bool wf_perform_access(wf_explorer *explorer, wf_word read);

// Forgets the accesses of the current run, from that step on.
void wf_undo_accesses(wf_explorer *explorer, int first_step);

// Puts the value in the access's register, and does nothing else.
void wf_deliver_read(wf_lane_machine *machine, const wf_pending_access *access,
                     wf_word read);

#endif
