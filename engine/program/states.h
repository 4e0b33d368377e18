// Final states as herd lists them: only what the condition names, or
// everything if there is no condition, sorted and without repeats.
#ifndef WF_PROGRAM_STATES_H
#define WF_PROGRAM_STATES_H

#include "base/file.h"
#include "graph/outcome.h"
#include "program/to_graph.h"

// Each is a line such as "1:r0=1; 1:r1=undef; [x]=1;".
wf_strings wf_list_states(wf_arena *arena, const wf_program *program,
                          const wf_launch *launch, const wf_outcomes *outcomes);

#endif
