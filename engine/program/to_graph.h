// A litmus test as the oracles see it: a graph, and its launches.
#ifndef WF_PROGRAM_TO_GRAPH_H
#define WF_PROGRAM_TO_GRAPH_H

#include "graph/launch.h"
#include "graph/proposition.h"
#include "program/condition.h"

// A node's origin is its statement's index, and an object is a location. Unless
// the test names clusters, each agent's threads are one.
const wf_launch *wf_launch_program(wf_arena *arena, const wf_program *program);
// Where clusters exist and a test does not say how its workgroups form them, it
// is also launched with one for each workgroup. Where none exist, each agent is
// one.
wf_launches wf_list_launches(wf_arena *arena, const wf_program *program,
                             bool has_clusters);

// The slot that a term compares, or -1: a register never assigned has none.
int wf_term_slot(const wf_launch *launch, const wf_term *term);
// Of the test's condition, without its quantifier.
wf_proposition wf_program_proposition(wf_arena *arena,
                                      const wf_program *program,
                                      const wf_launch *launch);

#endif
