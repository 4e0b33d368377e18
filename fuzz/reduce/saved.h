// Reading back a finding's folder, to judge or reduce it again.
#ifndef WF_REDUCE_SAVED_H
#define WF_REDUCE_SAVED_H

#include "reduce/cause.h"
#include "reports/finding.h"

typedef struct wf_saved_finding {
  wf_cause cause;
  const wf_program *program;
  wf_target target;
  wf_origin origin;
  wf_assumptions assumptions;
} wf_saved_finding;

// From its folder, or its finding.json.
bool wf_read_saved_finding(wf_arena *arena, const char *path,
                           wf_saved_finding *saved, wf_error *error);

#endif
