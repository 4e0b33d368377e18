// The longest common subsequence of two lists of keys.
#ifndef WF_BASE_DIFF_H
#define WF_BASE_DIFF_H

#include "base/arena.h"

typedef WF_LIST(uint64_t) wf_keys;

// For each key of `old`, the index of its partner in `new`, or -1. Lists that
// differ in thousands of places have no partners after the first difference.
int *wf_pair_keys(wf_arena *arena, const wf_keys *old, const wf_keys *new);

#endif
