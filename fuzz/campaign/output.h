// A campaign's summary, as a document and as JSON.
#ifndef WF_CAMPAIGN_OUTPUT_H
#define WF_CAMPAIGN_OUTPUT_H

#include "campaign/summary.h"
#include "reports/document.h"

// One line, with no newline.
const char *wf_progress_line(wf_arena *arena, const wf_summary *summary);
// The name of its fault, or else its cause.
const char *wf_row_title(wf_arena *arena, const wf_cause_row *row);
// One finding in full, a table of them all, and the counts.
wf_document *wf_campaign_document(wf_arena *arena, const wf_summary *summary);
json_t *wf_summary_json(wf_arena *arena, const wf_summary *summary);

#endif
