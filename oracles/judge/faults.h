// Turning what the oracles found into the faults of a verdict.
#ifndef WF_JUDGE_FAULTS_H
#define WF_JUDGE_FAULTS_H

#include "judge/search.h"

// Repairs the search's bad execution, and adds a fault for each fix that it
// takes; the search then goes on with those edits. False if there is no repair,
// so that the search cannot go on.
bool wf_add_execution_faults(wf_search *search, wf_arena *arena,
                             wf_arena *scratch, bool with_witness,
                             wf_verdict *verdict);
// For code that could not be run to its end.
void wf_add_run_fault(wf_arena *arena, const wf_checks *checks,
                      const wf_traces *traces, wf_verdict *verdict);
// Unless an outcome has already shown the code to be wrong.
void wf_add_defect_faults(wf_arena *arena, const wf_checks *checks,
                          const wf_defects *defects, wf_verdict *verdict);
// If time ran out before any fault was named.
void wf_add_unexplained_fault(wf_arena *arena, const wf_checks *checks,
                              wf_verdict *verdict);
// Adds the fault, or its edits to an earlier fault with the same signature.
void wf_add_fault(wf_arena *arena, wf_verdict *verdict, const wf_fault *fault);
// The repairs of all faults but `left_out`, which may be NULL.
wf_edits wf_collect_repairs(wf_arena *arena, const wf_verdict *verdict,
                            const wf_fault *left_out);

#endif
