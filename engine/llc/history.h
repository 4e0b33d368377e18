// What llc's passes do to a kernel's memory operations on the way to the
// legalizer, from the output of -print-after-all.
#ifndef WF_LLC_HISTORY_H
#define WF_LLC_HISTORY_H

#include "base/file.h"

typedef struct wf_pass_state {
  const char *pass;      // as -stop-after names it; NULL for llc's input
  wf_strings operations; // in layout order: "load acquire", "fence"
  // Against the state before: an ordering, a fence, a tag or a volatile access
  // is gone; a load has become scalar.
  bool weakens, scalarizes;
} wf_pass_state;

typedef WF_LIST(wf_pass_state) wf_pass_history;

// The input, then each pass that changed the operations of `function`.
wf_pass_history wf_read_pass_history(wf_arena *arena, const char *ir,
                                     const char *dumps, const char *function);

#endif
