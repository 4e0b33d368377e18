// Compiling many kernels with few runs of llc. One that llc rejects, or crashes
// on, is found and left out, and the others are compiled again.
#ifndef WF_KERNELS_COMPILE_H
#define WF_KERNELS_COMPILE_H

#include "kernels/merge.h"
#include "llc/compiler.h"

typedef struct wf_kernel_compiler {
  const wf_llc *llc;
  const char *args; // the user's, or NULL
  wf_target target;
} wf_kernel_compiler;

// WF_LLC_UNSUPPORTED is for any kernel that llc turns down in so many words.
typedef struct wf_kernel_status {
  wf_llc_status status;
  const char *reason; // unless it is done
} wf_kernel_status;

// All that decide the code.
bool wf_kernel_flags(wf_arena *arena, const wf_kernel_compiler *compiler,
                     const wf_kernel_text *kernel, wf_strings *flags,
                     wf_error *error);

// One run of llc on the module, and whatever is to be done with its output.
// `members` has the place of each of its kernels among all.
typedef wf_llc_run (*wf_module_runner)(void *context,
                                       const wf_merged_kernels *module,
                                       const wf_strings *flags,
                                       const int *members);

// With no `runner`, the output is dropped.
void wf_compile_kernels(wf_arena *arena, const wf_kernel_compiler *compiler,
                        const wf_kernel_text *kernels, int count,
                        wf_module_runner runner, void *context,
                        wf_kernel_status *statuses);

#endif
