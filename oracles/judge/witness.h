// A bad execution as a witness: its events, the cycle among them, and its
// story.
#ifndef WF_JUDGE_WITNESS_H
#define WF_JUDGE_WITNESS_H

#include "hardware/execution.h"

wf_witness wf_build_witness(wf_arena *arena, const wf_traced_launch *subject,
                            const wf_execution *execution);

#endif
