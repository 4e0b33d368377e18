// What `check` prints: a line for each test and target as it is judged, then
// the totals; or one JSON object at the end.
#ifndef WF_REPORTS_CHECKS_H
#define WF_REPORTS_CHECKS_H

#include "reports/finding.h"
#include "reports/obligations.h"

enum { WF_CHECK_FORMAT = 1 };

typedef struct wf_check_log {
  wf_arena *arena;
  bool colour;
  wf_detail detail;
  json_t *results, *errors, *warnings; // NULL for text
  int verdicts[WF_SOUNDNESS_COUNT], vacuous, skipped, error_count;
  wf_strings shown; // the faults that were printed in full
} wf_check_log;

wf_check_log wf_start_check_log(bool json, bool colour, wf_detail detail);
// A `subject` is a finding with no fault yet.
void wf_log_check_skip(wf_check_log *log, const wf_finding *subject,
                       const char *reason);
void wf_log_check_verdict(wf_check_log *log, const wf_finding *subject);
// Whether more than a line of it would be printed.
bool wf_will_tell_in_full(const wf_check_log *log, const wf_finding *finding);
// Follows its verdict. `folder` is where it was written, or NULL.
void wf_log_check_finding(wf_check_log *log, const wf_finding *finding,
                          const char *folder);
// About the test itself. It goes to standard error, and into the JSON too.
void wf_log_check_warning(wf_check_log *log, const char *path,
                          const char *message);
// Counts an error, which the caller prints.
void wf_log_check_error(wf_check_log *log, const char *path,
                        const char *message);
void wf_finish_check_log(wf_check_log *log);

#endif
