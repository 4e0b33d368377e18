// A campaign's summary, as text and as JSON.
#ifndef WF_CAMPAIGN_OUTPUT_H
#define WF_CAMPAIGN_OUTPUT_H

#include "campaign/campaign.h"
#include "reports/json.h"

// One line, with no newline.
const char *wf_progress_line(wf_arena *arena, const wf_summary *summary);
// The new findings in full, then what was covered and each cause in a line.
void wf_print_campaign(wf_text *text, const wf_summary *summary, bool colour);
// Why the run says too little to count as a pass, or NULL.
const char *wf_why_inconclusive(wf_arena *arena, const wf_summary *summary);

json_t *wf_summary_json(wf_arena *arena, const wf_summary *summary);
// Adds to the counts that `object` has.
void wf_add_tally_json(json_t *object, const wf_tally *tally);
void wf_add_count_json(json_t *object, const char *key, uint64_t count);
json_t *wf_cause_row_json(wf_arena *arena, const wf_cause_row *row);

#endif
