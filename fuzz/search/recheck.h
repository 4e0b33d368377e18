// Replaying the tests of known causes.
#ifndef WF_SEARCH_RECHECK_H
#define WF_SEARCH_RECHECK_H

#include "search/worker.h"

// Marks the target's known causes whose tests no longer show them. It is called
// without the lock.
void wf_recheck_known(wf_worker *worker, int target);

#endif
