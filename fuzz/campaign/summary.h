// A campaign's state at one moment, gathered for the user and for its record.
#ifndef WF_CAMPAIGN_SUMMARY_H
#define WF_CAMPAIGN_SUMMARY_H

#include "campaign/store.h"

typedef struct wf_summary {
  const wf_store *store;
  uint64_t seed;
  bool resumed, only_replays;
  wf_results results;      // of this run
  uint64_t total_programs; // with the runs before
  double total_seconds;
  int corpus;
  wf_cause_rows causes;
  wf_strings warnings;
  wf_strings damaged; // why each of some findings could not be read
} wf_summary;

int wf_count_status(const wf_summary *summary, wf_status status);
// A cause that is new, or a crash that the baseline lacks.
bool wf_has_finding(const wf_summary *summary);
// Why the run says too little to count as a pass, or NULL.
const char *wf_summary_doubt(wf_arena *arena, const wf_summary *summary);
// The row in words, with the folder that it has.
wf_recorded_cause wf_record_cause(wf_arena *arena, const wf_summary *summary,
                                  const wf_cause_row *row);

#endif
