// The effects that the code has in another order than the source. Private to
// this room.
#ifndef WF_PAIRS_REVERSALS_H
#define WF_PAIRS_REVERSALS_H

#include "pairs/inquiry.h"

// In the source, `second` follows `first`.
typedef struct wf_reversal {
  int first, second;
} wf_reversal;

typedef WF_LIST(wf_reversal) wf_reversals;

// Most are harmless.
wf_reversals wf_find_reversals(wf_inquiry *q);
// Folding a branch cuts a path or ends a loop early, which looks like motion.
bool wf_may_only_seem_reversed(wf_inquiry *q, int first, int second);
// Whether some site of `first` is ahead of some site of `second`.
bool wf_is_ahead_in_code(const wf_inquiry *q, int first, int second);

static inline const wf_code_site *wf_site_of(const wf_inquiry *q, int effect,
                                             int index) {
  return &q->sites.all.items[q->sites.of_effect[effect].items[index]];
}

#endif
