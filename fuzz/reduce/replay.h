// Reading back a finding's folder, to judge or reduce it again.
#ifndef WF_REDUCE_REPLAY_H
#define WF_REDUCE_REPLAY_H

#include "reduce/cause.h"
#include "reports/finding.h"

typedef struct wf_replay {
  wf_cause cause;
  const wf_program *program;
  wf_target target;
  wf_origin origin;
  wf_assumptions assumptions;
} wf_replay;

// From its folder, or its finding.json.
bool wf_read_replay(wf_arena *arena, const char *path, wf_replay *replay,
                    wf_error *error);

#endif
