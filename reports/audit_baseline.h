// What an earlier `audit --json` reported, so that a run can leave it out.
#ifndef WF_REPORTS_AUDIT_BASELINE_H
#define WF_REPORTS_AUDIT_BASELINE_H

#include "base/file.h"
#include "base/map.h"
#include "reports/audit_diagnostic.h"

// All zeros holds nothing.
typedef struct wf_audit_baseline {
  wf_map counts; // how often each thing was reported and has not come again
} wf_audit_baseline;

// `files` are those of this run. What was reported for one of them serves for
// it alone; the rest serves for any, since a file may have been renamed.
bool wf_read_audit_baseline(wf_arena *arena, const char *path, int format,
                            const wf_strings *files,
                            wf_audit_baseline *baseline, wf_error *error);

// Each uses up one mention in the baseline, and is false if there is none left.
bool wf_baseline_has_hazard(wf_arena *arena, wf_audit_baseline *baseline,
                            const wf_audit_source *source,
                            const wf_function *function,
                            const wf_hazard *hazard);
bool wf_baseline_has_unchecked(wf_arena *arena, wf_audit_baseline *baseline,
                               const wf_audit_diagnostic *diagnostic);

#endif
