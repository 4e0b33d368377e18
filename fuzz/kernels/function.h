// Writing functions of IR as front ends do, from a few phrases.
#ifndef WF_KERNELS_FUNCTION_H
#define WF_KERNELS_FUNCTION_H

#include "base/random.h"
#include "kernels/kernel.h"
#include "kernels/phrases.h"

// `shades` chooses PAL's triple and conventions, which graphics need.
const char *wf_write_function(wf_arena *arena, wf_random *random,
                              const wf_target *target,
                              const wf_phrases *phrases, bool shades);
// Each phrase in turn, with no branch: a sample of what llc makes of them.
const char *wf_write_sampler(wf_arena *arena, wf_random *random,
                             const wf_phrases *phrases, bool shades);

#endif
