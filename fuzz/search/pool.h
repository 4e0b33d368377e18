// The search under `fuzz` and `verify`: a pool of workers that takes a stream
// of cases, has one or two backends lower them, and sorts them into causes and
// groups. Open it, start it, poll it until it is over, and read its results.
#ifndef WF_SEARCH_POOL_H
#define WF_SEARCH_POOL_H

#include "search/batch.h"
#include "search/results.h"

typedef struct wf_pool wf_pool;

// Opens the backends, and leaves out the targets that one of them lacks, which
// may be all. The time starts here. NULL for a bad design or llc.
wf_pool *wf_open_pool(const wf_search_options *options, wf_error *error);
// Ends the search at once, if it is not over.
void wf_free_pool(wf_pool *pool);

// With the targets that are not left out.
const wf_search_options *wf_pool_options(const wf_pool *pool);
// The first worker's, so it is only to be asked what it is.
const wf_backend *wf_pool_backend(const wf_pool *pool, wf_side side);
// How many batches may be under way at once.
int wf_pool_window(const wf_pool *pool);

// Before the start, causes may be entered, and cases judged.
wf_cause_table *wf_pool_causes(wf_pool *pool);

typedef enum wf_retrial {
  WF_FAULT_STANDS,
  WF_FAULT_IS_GONE,
  WF_FAULT_IS_SHARED, // with the baseline
  WF_FAULT_IS_UNDECIDED,
} wf_retrial;

// Judges an earlier run's alarm again. Only if it is to `explain` is the
// baseline asked, and the alarm given the blame that it has now.
wf_retrial wf_retry_in_pool(wf_pool *pool, wf_arena *arena,
                            const wf_target *target, bool explain,
                            wf_alarm *alarm);

// With no `stream`, cases are submitted until the search is stopped. False, and
// nothing is judged, if the system does not give a thread to every worker.
bool wf_start_pool(wf_pool *pool, const wf_stream *stream, wf_error *error);
// Waits for at most `seconds`. False once the search is over.
bool wf_poll_pool(wf_pool *pool, double seconds);
// No more batches. Waiting alarms are still reduced, unless `at_once`.
void wf_stop_pool(wf_pool *pool, bool at_once);
// Stops at once, with this as the results' failure.
void wf_fail_pool(wf_pool *pool, const char *message, bool own_bug);
// At any time. They last as long as both the arena and the pool.
wf_results wf_read_results(wf_pool *pool, wf_arena *arena);

// For libFuzzer and AFL++, which judge cases themselves. They count what they
// found sound or unsupported, and submit any other case, to be judged again.
void wf_count_case(wf_pool *pool, int target, uint64_t hash, uint64_t features,
                   bool from_mir, const wf_tally *outcome);
void wf_submit_case(wf_pool *pool, int target, wf_case subject);
// Whether time and runs are left, and the search has not been stopped.
bool wf_pool_wants_cases(wf_pool *pool);

#endif
