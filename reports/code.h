// Looking at the code of a finding: its places, and the instructions that a
// reader or a test must see.
#ifndef WF_REPORTS_CODE_H
#define WF_REPORTS_CODE_H

#include "reports/finding.h"

const wf_instructions *wf_found_function(const wf_finding *finding,
                                         wf_place place);
// NULL at the function's end, and for a place that is no instruction.
const wf_instruction *wf_found_instruction(const wf_finding *finding,
                                           wf_place place);
const char *wf_instruction_text(wf_arena *arena,
                                const wf_instruction *instruction);

// A vector or LDS access, a cache action or a barrier.
bool wf_orders_memory(const wf_instruction *instruction);
// Whether the fault's place, witness or repair names this instruction.
bool wf_fault_names(const wf_fault *fault, wf_place place);
// Whether the repair edits the function of `place`.
bool wf_repair_touches(const wf_fault *fault, wf_place place);

// With the repairs of all the verdict's faults, as it was rechecked.
const wf_code *wf_repaired_code(wf_arena *arena, const wf_finding *finding);
// A whole file of the finding's threads, or of others like them.
const char *wf_assembly_text(wf_arena *arena, const wf_finding *finding,
                             const wf_code *threads);

int wf_found_threads(const wf_finding *finding);

#endif
