// campaign.json: what a campaign has done, with the runs before. `fuzz` writes
// it and resumes from it, and `report` merges several.
#ifndef WF_REPORTS_CAMPAIGN_RECORD_H
#define WF_REPORTS_CAMPAIGN_RECORD_H

#include "reports/finding.h"
#include "reports/tally.h"

enum { WF_CAMPAIGN_FORMAT = 1 };
#define WF_CAMPAIGN_FILE "campaign.json"

typedef enum wf_status {
  WF_STATUS_NEW,
  WF_STATUS_KNOWN,
  WF_STATUS_GONE, // its test no longer has the fault
  WF_STATUS_COUNT
} wf_status;

const char *wf_status_name(wf_status status);  // "gone"
const char *wf_status_title(wf_status status); // "No longer reproducing"

// One cause with one status, on the targets where it has that status.
typedef struct wf_recorded_cause {
  const char *id, *cause, *signature;
  wf_strings features;
  wf_blame blame; // only what names it
  wf_status status;
  wf_strings targets;
  wf_strings siblings; // other causes that are reported under this one
  uint64_t hits;
  double found_after;
  int statements;                   // of its test
  const char *folder, *test, *note; // each may be NULL
} wf_recorded_cause;

typedef WF_LIST(wf_recorded_cause) wf_recorded_causes;

// How many programs that are not vacuous had a feature.
typedef struct wf_feature_count {
  const char *feature;
  uint64_t programs;
} wf_feature_count;

typedef struct wf_recorded_target {
  const char *name;
  wf_tally tally;
  WF_LIST(wf_feature_count) coverage; // of the features that it can have
} wf_recorded_target;

typedef WF_LIST(wf_recorded_target) wf_recorded_targets;

// NULL for a feature that the target cannot have.
const wf_feature_count *wf_find_coverage(const wf_recorded_target *target,
                                         const char *feature);
// Adds to the counts of the target with that name, which may be new.
void wf_add_recorded_target(wf_arena *arena, wf_recorded_targets *targets,
                            const wf_recorded_target *more);

typedef struct wf_moment {
  double seconds;
  uint64_t programs;
  int causes, corpus;
} wf_moment;

typedef WF_LIST(wf_moment) wf_moments;

typedef struct wf_campaign_record {
  wf_origin origin;     // its kind, name, version and llc_args
  const char *baseline; // in words, or NULL
  const char *assume, *driver, *seed;
  const char *shard; // "1/4", or NULL
  uint64_t next_batch;
  double seconds;
  wf_tally tally;
  wf_strings features;
  wf_recorded_targets targets;
  wf_recorded_causes causes;
  wf_moments progress;
} wf_campaign_record;

// A member that is absent reads as empty, or as 0.
bool wf_read_campaign_record(wf_arena *arena, const char *path,
                             wf_campaign_record *record, wf_error *error);
bool wf_write_campaign_record(const char *path,
                              const wf_campaign_record *record,
                              wf_error *error);
// Without `found_after`, so that a run which is repeated prints the same.
json_t *wf_recorded_cause_json(const wf_recorded_cause *cause);

#endif
