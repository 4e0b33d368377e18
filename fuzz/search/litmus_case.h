// A litmus test as a case.
#ifndef WF_SEARCH_LITMUS_CASE_H
#define WF_SEARCH_LITMUS_CASE_H

#include "search/case.h"

wf_case wf_litmus_case(const wf_program *program);
// The case must be one.
const wf_program *wf_case_program(wf_case subject);
// One store, which every target can run.
wf_case wf_smallest_litmus_case(wf_arena *arena);

#endif
