// Saving a campaign's record: campaign.json, whose counts include the runs
// before, and found.yaml, which lists its findings for a later --known.
#ifndef WF_CAMPAIGN_RECORD_H
#define WF_CAMPAIGN_RECORD_H

#include "campaign/options.h"
#include "campaign/summary.h"

// Makes `record` that of the runs before this one, and gives the options their
// seed. The counts go on only for the same compiler; the search only for the
// same seed and shard too. False if the counts of `earlier` do not go on.
bool wf_start_record(wf_arena *arena, wf_campaign_options *options,
                     const wf_origin *origin, const wf_campaign_record *earlier,
                     wf_campaign_record *record);
// Writes the sum of `before` and the summary. Of `before` only the progress
// changes, which grows in `arena`.
bool wf_save_record(wf_arena *arena, wf_campaign_record *before,
                    const wf_summary *summary, wf_error *error);

#endif
