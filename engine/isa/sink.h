// Where a reader of assembly hands each function.
#ifndef WF_ISA_SINK_H
#define WF_ISA_SINK_H

#include "isa/assembly.h"

// The function lives in the reader's `function_arena`, which the sink may
// reset. It has only what a descriptor that came before its end said.
typedef void wf_function_sink(void *context, const wf_target *target,
                              const wf_function *function);

#endif
