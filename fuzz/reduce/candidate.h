// Trying drafts against a fault, many to a run of llc.
#ifndef WF_REDUCE_CANDIDATE_H
#define WF_REDUCE_CANDIDATE_H

#include "reduce/reducer.h"
#include "reduce/steps.h"

typedef struct wf_reduce_candidate {
  wf_draft draft;
  wf_lowered lowered;
} wf_reduce_candidate;

typedef WF_LIST(wf_reduce_candidate) wf_reduce_candidates;

// False, and nothing is added, if the draft is no program for the target.
bool wf_offer_draft(const wf_reducer *reducer, wf_reduce_candidates *candidates,
                    wf_draft draft);
void wf_lower_candidates(const wf_reducer *reducer, wf_arena *arena,
                         wf_reduce_candidates *candidates);
// Whether the draft's thread has a fault with the signature.
bool wf_candidate_fails(const wf_reducer *reducer,
                        const wf_reduce_candidate *candidate,
                        const char *signature);

#endif
