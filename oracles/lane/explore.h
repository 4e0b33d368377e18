// The search through one thread's runs. Private to this room.
#ifndef WF_LANE_EXPLORE_H
#define WF_LANE_EXPLORE_H

#include "lane/explorer.h"

// Runs the thread once to learn its LDS addresses.
bool wf_find_lds_addresses(wf_explorer *explorer);
// Replaces the paths of explorer->thread, and marks the threads that its writes
// make stale.
bool wf_explore_thread(wf_explorer *explorer);

#endif
