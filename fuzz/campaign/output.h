// A campaign's summary, as a document and as JSON.
#ifndef WF_CAMPAIGN_OUTPUT_H
#define WF_CAMPAIGN_OUTPUT_H

#include "campaign/summary.h"
#include "reports/document.h"

// One line, with no newline.
const char *wf_progress_line(wf_arena *arena, const wf_summary *summary);
// The new findings in full, then each cause in short, and what was covered.
wf_document *wf_campaign_document(wf_arena *arena, const wf_summary *summary);
json_t *wf_summary_json(wf_arena *arena, const wf_summary *summary);

#endif
