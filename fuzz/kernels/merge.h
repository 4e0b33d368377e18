// Making one module of many kernels, so that one run of llc compiles them all.
#ifndef WF_KERNELS_MERGE_H
#define WF_KERNELS_MERGE_H

#include "kernels/kernel.h"

typedef struct wf_merged_kernels {
  const char *text;
  int count;
  int line_count;
  int *owners; // for each line from 0, the kernel that it came from, or -1
} wf_merged_kernels;

// Equal for kernels that can share a module.
uint64_t wf_merging_key(const wf_kernel_text *kernel);
// A lone kernel is left as it is.
wf_merged_kernels wf_merge_kernels(wf_arena *arena,
                                   const wf_kernel_text *const *kernels,
                                   int count, int llvm_major);
// The kernel that the name at `name` belongs to, or -1.
int wf_owner_of_name(const wf_merged_kernels *merged, const char *name);
// As it is in its own kernel.
const char *wf_unmerged_name(const wf_merged_kernels *merged, const char *name);

#endif
