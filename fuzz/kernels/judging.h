// Judging kernels by the obligations of `validate`, and blaming their faults.
#ifndef WF_KERNELS_JUDGING_H
#define WF_KERNELS_JUDGING_H

#include "judge/judge.h"
#include "kernels/compile.h"
#include "reports/validation.h"

// It may serve several threads at once.
typedef struct wf_kernel_judge wf_kernel_judge;

// NULL without LLVM's library.
wf_kernel_judge *wf_new_kernel_judge(const wf_judge_options *options,
                                     wf_error *error);
void wf_free_kernel_judge(wf_kernel_judge *judge);
// Whether LLVM's verifier takes it. MIR is left to llc.
bool wf_is_valid_kernel(const wf_kernel_judge *judge,
                        const wf_kernel_text *kernel, wf_error *error);

typedef struct wf_judged_kernel {
  wf_kernel_status compiled;
  wf_function_results functions; // each with its code
} wf_judged_kernel;

// In a hurry: kernels share runs of llc, the code is that of the labelled text,
// nothing is padded, and lines are not the kernel's own. Results last as long
// as both the arena and the judge.
void wf_judge_kernels(wf_kernel_judge *judge, wf_arena *arena,
                      const wf_kernel_compiler *compiler,
                      const wf_kernel_text *kernels, int count,
                      wf_judged_kernel *results);

// Exactly as `validate` judges its file, which the result's `text` is.
wf_compilation wf_validate_kernel(wf_kernel_judge *judge, wf_arena *arena,
                                  const wf_kernel_compiler *compiler,
                                  const wf_kernel_text *kernel);

// It always has a fault's words. Where no experiment explains the fault, they
// say how it shows. The place needs no compilation.
wf_blame wf_blame_kernel(wf_kernel_judge *judge, wf_arena *arena,
                         const wf_kernel_compiler *compiler,
                         const wf_kernel_text *kernel, wf_fault_place place,
                         bool hurried);

#endif
