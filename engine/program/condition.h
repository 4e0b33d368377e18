// Building and printing the condition of a litmus test.
#ifndef WF_PROGRAM_CONDITION_H
#define WF_PROGRAM_CONDITION_H

#include "base/text.h"
#include "program/program.h"

// Returns the term's index.
int wf_add_term(wf_arena *arena, wf_condition *condition, wf_term term);
// As "exists (1:r0=1 /\ [x]=2)", with no newline.
void wf_print_condition(wf_text *text, const wf_program *program,
                        const wf_condition *condition);
// Whose register it is: "1:", or "1.0:" in a thread of several lanes.
void wf_print_term_owner(wf_text *text, const wf_program *program,
                         const wf_term *term);
// The first thread that accesses the location, or 0 if none does. `shared` says
// whether a thread of another workgroup accesses it too.
int wf_first_accessor(const wf_program *program, int location, bool *shared);

#endif
