// Saving a campaign's record: campaign.json, whose counts include the runs
// before, and found.yaml, which lists its findings for a later --known.
#ifndef WF_CAMPAIGN_RECORD_H
#define WF_CAMPAIGN_RECORD_H

#include "campaign/options.h"
#include "campaign/summary.h"

// What a folder's record is to this run.
typedef struct wf_past {
  bool exists;
  bool goes_on;  // its counts do: they are of this compiler, with these options
  bool unparked; // and another compiler has had the folder since
  wf_campaign_record last;
} wf_past;

// Makes `record` that of the runs before this one, and gives the options their
// seed. The search goes on only for the same seed and shard. A record of
// another compiler is parked, for when that one is back.
bool wf_start_record(wf_arena *arena, const wf_store *store,
                     wf_campaign_options *options, const wf_results *results,
                     wf_past *past, wf_campaign_record *record,
                     wf_error *error);
// Writes the sum of `before` and the summary. Of `before` only the progress
// changes, which grows in `arena`.
bool wf_save_record(wf_arena *arena, wf_campaign_record *before,
                    const wf_summary *summary, wf_error *error);
// Lists this run's findings, and those of `stored` that are not gone.
bool wf_save_found(const wf_known *stored, const wf_summary *summary,
                   wf_error *error);

#endif
