// The systematic space: every single-wave pair of operations, and every
// forbidden cycle up to a bound with one end of one edge varied at a time, each
// also across a branch and around a loop. The idioms follow, and the
// plainest programs under each rewrite. docs/designs.md states it in full.
//
// It is a list of stages. The first few are small, and between them lower every
// operation, counter and pointer kind in a program that needs each instruction.
#ifndef WF_GENERATE_SPACE_H
#define WF_GENERATE_SPACE_H

#include "program/program.h"

enum { WF_SPACE_DEFAULT_THREADS = 3, WF_SPACE_MOST_THREADS = 4 };

typedef struct wf_stage {
  const char *name;
  int end; // one past the index of its last program
} wf_stage;

typedef WF_LIST(wf_stage) wf_stages;
typedef struct wf_space wf_space;

// The bound is `threads` threads, from 1, with two accesses in each. A design's
// `llvm_major` is 0, and only it gets soft waits. The space never changes, so
// threads may share it.
const wf_space *wf_new_space_for(wf_arena *arena, const wf_target *target,
                                 int threads, int llvm_major);
// For the newest release that is known, or for a design.
const wf_space *wf_new_space(wf_arena *arena, const wf_target *target,
                             int threads, bool for_llc);
int wf_space_size(const wf_space *space);
wf_stages wf_space_stages(const wf_space *space);
// Valid, and the target runs it. A few programs come more than once.
wf_program *wf_space_program(wf_arena *arena, const wf_space *space, int index);

#endif
