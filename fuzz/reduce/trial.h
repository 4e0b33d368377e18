// Trying drafts against a fault, many to a run of llc.
#ifndef WF_REDUCE_TRIAL_H
#define WF_REDUCE_TRIAL_H

#include "reduce/reduce.h"
#include "reduce/steps.h"

typedef struct wf_trial {
  wf_draft draft;
  wf_lowered lowered;
} wf_trial;

typedef WF_LIST(wf_trial) wf_trials;

// False, and nothing is added, if the draft is no program for the target.
bool wf_add_trial(const wf_reducer *reducer, wf_trials *trials, wf_draft draft);
void wf_lower_trials(const wf_reducer *reducer, wf_arena *arena,
                     wf_trials *trials);
// Whether the draft's thread has a fault with the signature.
bool wf_trial_fails(const wf_reducer *reducer, const wf_trial *trial,
                    const char *signature);
bool wf_out_of_time(const wf_reducer *reducer);

#endif
