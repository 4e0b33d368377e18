// Making a kernel as small as its fault allows.
#ifndef WF_KERNELS_SHRINK_H
#define WF_KERNELS_SHRINK_H

#include "kernels/judging.h"

typedef struct wf_kernel_shrinker {
  const wf_kernel_judge *judge;
  // The last of the kernels that keeps the fault, or -1. If `kept` is not NULL,
  // it gets a guess at each of them instead, which may err towards true.
  int (*test)(void *context, const wf_kernel_text *kernels, int count,
              bool *kept);
  bool (*out_of_time)(void *context);
  void *context;
} wf_kernel_shrinker;

// False if time ran out while some edit was untried.
bool wf_shrink_kernel(const wf_kernel_shrinker *shrinker, wf_arena *arena,
                      wf_kernel_text *kernel);

#endif
