// What one or more output folders hold, merged. It is what `report` shows.
#ifndef WF_REPORTS_MERGED_REPORT_H
#define WF_REPORTS_MERGED_REPORT_H

#include "reports/campaign_record.h"
#include "reports/record.h"

typedef struct wf_merged_campaign {
  const char *folder;
  wf_campaign_record record;
} wf_merged_campaign;

typedef struct wf_merged_cause {
  const char *id, *cause;
  wf_blame blame; // only what names it
  wf_status status;
  wf_strings targets, origins; // where it was met, and in whose code
  uint64_t hits;
  double found_after;
  const char *note, *test; // from the list of known causes, or NULL
  // Its folder under the report's own, and what that holds; or NULL.
  const char *folder, *picture;
  const wf_record *record;
} wf_merged_cause;

typedef struct wf_merged_report {
  wf_arena *arena;
  const char *folder; // that the others are merged into
  WF_LIST(wf_merged_campaign) campaigns;
  wf_tally tally;
  double seconds;
  wf_strings features;
  wf_recorded_targets targets;
  WF_LIST(wf_merged_cause) causes; // by status, then by cause
  wf_strings errors;               // a message for each file that was left out
} wf_merged_report;

// Reads each folder's campaign, and copies to the first folder the findings and
// crashes that it lacks. Campaigns are left as they are, so they can resume.
wf_merged_report wf_merge_folders(wf_arena *arena, const wf_strings *folders);

int wf_count_causes(const wf_merged_report *report, wf_status status);
// Its fault, or else its cause.
const char *wf_merged_title(const wf_merged_cause *cause);
// Its summary and its note; "" if it has neither.
const char *wf_describe_cause(wf_arena *arena, const wf_merged_cause *cause);
// "2 new causes, 1 known, 0 no longer reproducing".
const char *wf_report_headline(const wf_merged_report *report);

#endif
