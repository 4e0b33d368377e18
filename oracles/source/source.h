// The source model: what LLVM IR allows a program to do.
#ifndef WF_SOURCE_SOURCE_H
#define WF_SOURCE_SOURCE_H

#include "source/allowed.h"

// False, with the reason, when a bound or the time limit was passed.
bool wf_source_outcomes(wf_arena *arena, const wf_launch *launch,
                        const wf_source_options *options, wf_allowed *allowed,
                        wf_error *reason);

// The same question, but it looks only for executions that can change the
// observation or show a race, and leaves `allowed->outcomes` empty.
bool wf_source_observe(wf_arena *arena, const wf_launch *launch,
                       const wf_proposition *proposition,
                       const wf_source_options *options, wf_allowed *allowed,
                       wf_observation *observation, wf_error *reason);
const char *wf_observation_name(wf_observation observation);

// Whether the source promises that a thread which keeps repeating `read` comes
// to see `write`: they may share a cell, and each is either at least monotonic,
// with a scope that holds the other thread, or volatile and not atomic.
bool wf_source_promises_visibility(const wf_launch *launch, wf_node_site write,
                                   wf_node_site read);

#endif
