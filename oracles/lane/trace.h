// Running the lanes of each thread's code on concrete values, for every choice
// and every value that its reads could return.
#ifndef WF_LANE_TRACE_H
#define WF_LANE_TRACE_H

#include "lane/paths.h"

// Holds what is worth keeping between programs, in bounded memory.
typedef struct wf_tracer wf_tracer;

wf_tracer *wf_new_tracer(void);
void wf_free_tracer(wf_tracer *tracer);

// A read tries the cell's initial value and every value that a write of any
// thread can give it, its own later writes included: which of them can really
// happen together is for the hardware model to say. The result is valid until
// the next call or until `arena` is reset.
void wf_trace_launch(wf_tracer *tracer, wf_arena *arena,
                     const wf_launch *launch, const wf_target *target,
                     const wf_code *threads, wf_traces *traces);

#endif
