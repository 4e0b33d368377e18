// What the other waves of a workgroup can do. They run the same kernel, so some
// pairs have no partner. Private to this room.
#ifndef WF_PAIRS_PARTNERS_H
#define WF_PAIRS_PARTNERS_H

#include "pairs/inquiry.h"

// The scope at which another wave may pass on what this flag or barrier
// releases to its workgroup; WF_SINGLETHREAD if none may.
wf_scope wf_onward_scope(const wf_inquiry *q, int flag);
// Whether another wave may write what the load reads, and order that with the
// load through this flag or barrier, which comes first if `acquires`.
bool wf_workgroup_may_write(const wf_inquiry *q, int load, int flag,
                            bool acquires);

#endif
