// Running a program's source on sequentially consistent memory, as a reference
// for the oracles that read assembly.
#ifndef WF_BENCH_SEQUENTIAL_H
#define WF_BENCH_SEQUENTIAL_H

#include "base/random.h"
#include "lane/trace.h"
#include "program/to_graph.h"

// One random interleaving, with random choices, fills the launch's `slots`.
// False if it stops at a barrier that never opens, or spins.
bool wf_run_interleaved(wf_arena *arena, wf_random *random,
                        const wf_program *program, const wf_launch *launch,
                        uint32_t *slots);

// Runs the threads one after another in a random order, both from the source
// and from their traces. A compiler must keep such an execution as it is, races
// or not, unless the lanes of a wave race. Returns a thread of one lane whose
// registers or writes differ, or -1.
int wf_find_unfaithful_thread(wf_arena *arena, wf_random *random,
                              const wf_launch *launch, const wf_traces *traces);

#endif
