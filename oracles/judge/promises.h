// Which statements the source promises prompt visibility to, and how often they
// run.
#ifndef WF_JUDGE_PROMISES_H
#define WF_JUDGE_PROMISES_H

#include "lane/trace.h"

// One location, between two threads, for one kind of write and of read.
typedef struct wf_channel {
  int writer, reader, location;
  bool rmw_writes, rmw_reads; // read-modify-writes, or else stores and loads
} wf_channel;

typedef struct wf_promises {
  bool all; // every pair of accesses has the promise
  int sure; // at least so many pairs have it, in these runs
} wf_promises;

// `runs` has one run of each thread.
wf_promises wf_count_promises(const wf_program *program,
                              const wf_layout *layout,
                              const wf_run *const *runs, wf_channel channel);
bool wf_promises_any_visibility(const wf_program *program);

#endif
