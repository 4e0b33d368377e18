// Edits that make a kernel smaller or plainer. What comes of one may not be
// valid.
#ifndef WF_KERNELS_EDIT_H
#define WF_KERNELS_EDIT_H

#include "kernels/kernel.h"

typedef struct wf_kernel_edit {
  enum {
    WF_CUT_FUNCTION,
    WF_CUT_INSTRUCTION, // its result gives way to `words`, or else to zero
    WF_CUT_BRANCH,      // it always goes to `words`
    WF_CUT_WORDS,
    WF_CUT_FLAG,
  } kind;
  int line;
  const char *words;
} wf_kernel_edit;

typedef WF_LIST(wf_kernel_edit) wf_kernel_edits;

// The coarse ones cut what has an effect, and the fine ones all else.
wf_kernel_edits wf_list_kernel_edits(wf_arena *arena,
                                     const wf_kernel_text *kernel, bool fine);
// Of two edits that clash, the first is made.
wf_kernel_text wf_edit_kernel(wf_arena *arena, const wf_kernel_text *kernel,
                              const wf_kernel_edit *edits, int count);

#endif
