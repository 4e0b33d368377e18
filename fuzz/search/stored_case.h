// Cases that are in files: litmus tests, kernels, and the tests of findings.
#ifndef WF_SEARCH_STORED_CASE_H
#define WF_SEARCH_STORED_CASE_H

#include "search/kernel_case.h"

// By the name's ending. `target` may be NULL; it is given the one that the file
// names, or else no processor. `judge` is as in wf_kernel_case.
bool wf_read_case(wf_arena *arena, const char *path, wf_kernel_judge *judge,
                  wf_case *subject, wf_target *target, wf_error *error);

// Gives a kernel that was read with no judge a new one, which the caller frees.
// Any other case needs none.
bool wf_equip_case(wf_arena *arena, wf_case *subject,
                   const wf_judge_options *options, wf_kernel_judge **judge,
                   wf_error *error);

// What a finding's record says of how it was made.
typedef struct wf_replay {
  wf_cause cause;
  wf_case subject;
  wf_target target;
  wf_origin origin;
  wf_assumptions assumptions;
} wf_replay;

// From its folder, or its finding.json.
bool wf_read_replay(wf_arena *arena, const char *path, wf_kernel_judge *judge,
                    wf_replay *replay, wf_error *error);

#endif
