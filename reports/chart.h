// Charts of the progress of a report's campaigns.
#ifndef WF_REPORTS_CHART_H
#define WF_REPORTS_CHART_H

#include "reports/document.h"
#include "reports/merged_report.h"

typedef enum wf_measure { WF_MEASURE_PROGRAMS, WF_MEASURE_CAUSES } wf_measure;

// The measure against time, with a line for each campaign.
void wf_add_chart(wf_document *document, const wf_merged_report *report,
                  wf_measure measure);
// Gives a block the colour of the campaign's line.
const char *wf_campaign_role(wf_arena *arena, int campaign);

#endif
