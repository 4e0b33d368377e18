// The expressions of the C and OpenCL formats, for the reader of statements.
#ifndef WF_PROGRAM_READ_C_EXPRESSION_H
#define WF_PROGRAM_READ_C_EXPRESSION_H

#include "program/c_values.h"

// Adds the expression's statements. Its value may be left in `target`, unless
// that is WF_NO_REGISTER.
wf_program_value wf_read_c_expression(wf_c_thread *thread, int target);
// The same, and returns the `if` that tests it, which is not added.
wf_statement wf_read_c_test(wf_c_thread *thread);
// A store, or an expression whose value is not used.
void wf_read_c_effect(wf_c_thread *thread);

#endif
