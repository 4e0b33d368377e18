// The cause and the finding of a kernel's fault.
#ifndef WF_SEARCH_KERNEL_FINDING_H
#define WF_SEARCH_KERNEL_FINDING_H

#include "kernels/judging.h"
#include "reduce/cause.h"

// With every feature that the kernel has, needed or not.
wf_cause wf_cause_of_kernel(wf_arena *arena, const char *signature,
                            const wf_kernel_text *kernel);
wf_origin wf_kernel_origin(wf_arena *arena, const wf_kernel_compiler *compiler,
                           const wf_kernel_text *kernel);
// False, with the reason, unless `validate` rejects the kernel for that cause.
// The finding lies wholly in `arena`.
bool wf_confirm_kernel(wf_kernel_judge *judge, wf_arena *arena,
                       const wf_kernel_compiler *compiler,
                       const wf_kernel_text *kernel, const wf_cause *cause,
                       wf_finding *finding, wf_error *reason);

#endif
