// The expressions of the C and OpenCL formats, for the reader of statements.
#ifndef WF_PROGRAM_READ_C_EXPRESSION_H
#define WF_PROGRAM_READ_C_EXPRESSION_H

#include "program/reader.h"

typedef struct wf_c_thread {
  wf_reader *reader;
  bool opencl;
  const char **variables; // by register; "" for a temporary
  bool reserved[WF_MAX_REGISTERS];
  bool is_volatile[WF_MAX_LOCATIONS];
  int depth; // of the expression being read
} wf_c_thread;

// The variable's register, or a new temporary for NULL.
int wf_c_variable(wf_c_thread *thread, const wf_token *name);
// Returns the register as a value.
wf_program_value wf_c_assign(wf_c_thread *thread, int target,
                             wf_program_value value);
// Adds the expression's statements. Its value may be left in `target`, unless
// that is WF_NO_REGISTER.
wf_program_value wf_read_c_expression(wf_c_thread *thread, int target);
// A store, or an expression whose value is not used.
void wf_read_c_effect(wf_c_thread *thread);
void wf_c_unsupported(wf_scanner *scanner, const char *what);

#endif
