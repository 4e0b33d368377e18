// Rewrites that say the same thing with one more feature of the language: a
// read becomes a spin, a word an array, a barrier two halves. What a program
// forbade stays forbidden, as a rule.
#ifndef WF_GENERATE_REWRITE_H
#define WF_GENERATE_REWRITE_H

#include "generate/pick.h"

typedef struct wf_rewrite {
  wf_feature feature; // that it brings
  int variants;
  // At the statement after the cursor. False, with nothing changed, if it does
  // not apply there. The result may be unfit.
  bool (*apply)(wf_cursor at, int variant);
} wf_rewrite;

// rewrite_data.c
extern const wf_rewrite wf_to_array, wf_to_narrow, wf_to_wide, wf_to_arithmetic,
    wf_to_rare_update, wf_to_float, wf_to_weak, wf_to_av, wf_to_av_none;
// rewrite_control.c
extern const wf_rewrite wf_to_spin, wf_to_lanes, wf_to_split_barrier,
    wf_to_clusters, wf_to_cluster_barrier, wf_to_named_barrier, wf_to_async,
    wf_to_tensor, wf_to_call;

#endif
