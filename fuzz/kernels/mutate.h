// Random changes to a kernel that a user has given.
#ifndef WF_KERNELS_MUTATE_H
#define WF_KERNELS_MUTATE_H

#include "base/random.h"
#include "kernels/judging.h"

// The result is valid, and may be the kernel itself.
wf_kernel_text wf_mutate_kernel(const wf_kernel_judge *judge, wf_arena *arena,
                                wf_random *random,
                                const wf_kernel_text *kernel);

#endif
