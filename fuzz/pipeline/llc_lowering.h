// Lowering a batch of programs with llc.
#ifndef WF_PIPELINE_LLC_LOWERING_H
#define WF_PIPELINE_LLC_LOWERING_H

#include "pipeline/llc_plan.h"
#include "pipeline/lowered.h"

void wf_lower_with_llc(wf_llc_backend *backend, wf_arena *arena,
                       const wf_target *target,
                       const wf_program *const *programs, int count,
                       wf_lowered *results);

#endif
