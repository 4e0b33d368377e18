// Lowering a batch on each side, judging it, and sorting its cases into lists.
#ifndef WF_SEARCH_EXAMINE_H
#define WF_SEARCH_EXAMINE_H

#include "search/worker.h"

// Fills in the items, and adds the batch's notes and alarms. Called without the
// lock, it changes none of the results.
void wf_examine_batch(wf_worker *worker, wf_batch *batch);

#endif
