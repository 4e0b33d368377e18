// A survey: what one or more output folders hold, merged. It is what `report`
// shows as a page, as Markdown and as SARIF.
#ifndef WF_REPORTS_SURVEY_H
#define WF_REPORTS_SURVEY_H

#include "reports/record.h"

enum { WF_SURVEY_CAMPAIGN_FORMAT = 1, WF_SURVEY_FORMAT = 1 };

typedef struct wf_survey_counts {
  double programs, vacuous, inconclusive, unsound;
} wf_survey_counts;

typedef struct wf_survey_moment {
  double seconds, programs, causes;
} wf_survey_moment;

// One folder's campaign.json.
typedef struct wf_survey_run {
  const char *folder;
  const char *settings; // "llc 22.1.8, driver builtin, seed 17"
  wf_survey_counts counts;
  double seconds, crashes;
  WF_LIST(wf_survey_moment) progress;
} wf_survey_run;

typedef struct wf_survey_target {
  const char *name;
  wf_survey_counts counts;
  // For each of the survey's features, the programs that had it; negative where
  // the target cannot have it.
  WF_LIST(double) coverage;
} wf_survey_target;

typedef enum wf_survey_status {
  WF_SURVEY_NEW,
  WF_SURVEY_KNOWN,
  WF_SURVEY_GONE,
  WF_SURVEY_STATUS_COUNT
} wf_survey_status;

typedef struct wf_survey_cause {
  const char *id, *cause;
  wf_survey_status status;
  wf_strings targets, origins; // where it was met, and in whose code
  double hits, found_after;
  const char *note, *test; // from the list of known causes, or NULL
  // Its folder under the survey's own, and what that holds; or NULL.
  const char *folder, *picture;
  const wf_record *record;
} wf_survey_cause;

typedef struct wf_survey {
  wf_arena *arena;
  const char *folder; // that the others are merged into
  WF_LIST(wf_survey_run) runs;
  wf_survey_counts counts;
  double seconds, crashes;
  wf_strings features;
  WF_LIST(wf_survey_target) targets;
  WF_LIST(wf_survey_cause) causes;
  wf_strings errors; // a message for each file that was left out
} wf_survey;

// Reads each folder's campaign, and copies to the first folder the findings and
// crashes that it lacks. Campaigns are left as they are, so they can resume.
wf_survey wf_merge_folders(wf_arena *arena, const wf_strings *folders);

// "new", "known" and "gone", as campaign.json has them.
const char *wf_survey_status_name(wf_survey_status status);
const char *wf_survey_status_title(wf_survey_status status);
int wf_count_causes(const wf_survey *survey, wf_survey_status status);
// Its summary and its note; "" if it has neither.
const char *wf_describe_cause(wf_arena *arena, const wf_survey_cause *cause);

// One page that needs no other file.
void wf_print_survey_page(wf_text *text, const wf_survey *survey);
void wf_print_survey_markdown(wf_text *text, const wf_survey *survey);
json_t *wf_survey_sarif(const wf_survey *survey);
json_t *wf_survey_json(const wf_survey *survey);
// "2 new causes, 1 known, 0 no longer reproducing".
const char *wf_survey_headline(const wf_survey *survey);

#endif
