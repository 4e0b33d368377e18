// Leaving open the reads whose values are only output, so that they do not
// multiply a thread's runs. Each function is about the current thread. Private
// to this room.
#ifndef WF_LANE_OPEN_READS_H
#define WF_LANE_OPEN_READS_H

#include "lane/explorer.h"

// False if it has no such reads, or this was tried before. Otherwise it is
// stale.
bool wf_open_reads(wf_explorer *explorer);
// After a failure, which may be for want of such a value: takes that back, and
// makes the thread stale. False if it has no open reads.
bool wf_close_reads(wf_explorer *explorer);
bool wf_may_leave_open(const wf_explorer *explorer,
                       const wf_pending_access *access);
// Once all writes are known, fills in each run's `shown`. False if some output
// depends on open reads and is no copy of one.
bool wf_find_shown_reads(wf_explorer *explorer);

#endif
