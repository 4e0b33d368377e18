// A campaign in a temporary folder, for the benchmarks that time one.
#ifndef WF_BENCH_SEARCH_H
#define WF_BENCH_SEARCH_H

#include "campaign/campaign.h"

typedef struct wf_search_cost {
  wf_tally tally;
  double seconds;          // on the wall
  double own_cpu, llc_cpu; // seconds
} wf_search_cost;

// Called ten times a second, and once more at the end. True ends the search.
typedef bool wf_search_watcher(void *context, const wf_summary *summary);

// `options` needs no folder. `watcher` may be NULL.
bool wf_time_search(wf_campaign_options options, wf_search_watcher *watcher,
                    void *context, wf_search_cost *cost, wf_error *error);

#endif
