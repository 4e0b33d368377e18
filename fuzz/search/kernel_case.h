// A kernel of IR or MIR as a case.
#ifndef WF_SEARCH_KERNEL_CASE_H
#define WF_SEARCH_KERNEL_CASE_H

#include "kernels/judging.h"
#include "search/case.h"

// The judge must outlive the case and its copies. With none, or with a backend
// that is no llc, the case cannot be lowered.
wf_case wf_kernel_case(wf_arena *arena, wf_kernel_text kernel,
                       wf_kernel_judge *judge);
// NULL for a case of another kind.
const wf_kernel_text *wf_case_kernel(wf_case subject);
// The backend must have an llc.
wf_kernel_compiler wf_backend_compiler(const wf_backend *backend,
                                       const wf_target *target);

#endif
