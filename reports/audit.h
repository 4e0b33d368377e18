// What `audit` prints: each hazard as it is found, then exact totals; or one
// JSON or SARIF document at the end.
#ifndef WF_REPORTS_AUDIT_H
#define WF_REPORTS_AUDIT_H

#include "reports/audit_baseline.h"

enum { WF_AUDIT_FORMAT = 1 };

typedef enum wf_audit_style {
  WF_AUDIT_AS_TEXT,
  WF_AUDIT_AS_JSON,
  WF_AUDIT_AS_SARIF,
} wf_audit_style;

typedef struct wf_audit_totals {
  const char *target; // NULL for the sum of all
  long long functions, instructions, hazards, possible, not_checked;
} wf_audit_totals;

typedef struct wf_audit_log {
  wf_arena *arena;
  wf_audit_style style;
  bool colour, strict;
  wf_audit_totals totals;
  WF_LIST(wf_audit_totals) targets;
  wf_audit_baseline baseline;
  long long in_baseline; // hazards and unchecked code that it hid
  int error_count;
  json_t *document; // NULL for text
} wf_audit_log;

wf_audit_log wf_start_audit_log(wf_audit_style style, bool colour, bool strict);
// Takes out of the report the hazards that the baseline has.
void wf_leave_out_baseline(wf_audit_log *log, wf_arena *arena,
                           const wf_audit_source *source,
                           const wf_function *function, wf_wait_report *report);
// `findings` stand for the report's hazards.
void wf_log_audited_function(wf_audit_log *log, wf_arena *arena,
                             const wf_audit_source *source,
                             const wf_function *function,
                             const wf_wait_report *report,
                             const wf_missing_waits *findings);
// A whole code object was not checked.
void wf_log_audit_skip(wf_audit_log *log, const wf_audit_source *source,
                       const char *reason);
// Counts an error, which the caller prints.
void wf_log_audit_error(wf_audit_log *log, const char *path,
                        const char *message);
void wf_finish_audit_log(wf_audit_log *log);

#endif
