// The values of a thread in the C and OpenCL formats.
#ifndef WF_PROGRAM_C_VALUES_H
#define WF_PROGRAM_C_VALUES_H

#include "program/reader.h"

typedef struct wf_c_thread {
  wf_reader *reader;
  bool opencl;
  const char **variables; // by register; "" for a temporary
  bool reserved[WF_MAX_REGISTERS], unsigned_registers[WF_MAX_REGISTERS];
  bool is_volatile[WF_MAX_LOCATIONS], unsigned_locations[WF_MAX_LOCATIONS];
  int depth; // of the expression being read
} wf_c_thread;

// A comparison stays a test, an `if` yet to be added, until its value is
// needed.
typedef struct wf_c_result {
  wf_program_value value;
  bool is_test;
  wf_statement test;
} wf_c_result;

static inline wf_program_value wf_in_register(int index) {
  return (wf_program_value){WF_VALUE_REGISTER, (uint32_t)index};
}

void wf_c_unsupported(wf_scanner *scanner, const char *what);
// Its register, or WF_NO_REGISTER.
int wf_find_c_variable(const wf_c_thread *thread, wf_token name);
// The variable's register, or a new temporary for NULL.
int wf_c_variable(wf_c_thread *thread, const wf_token *name);

// These add the statements that they need.
// Returns the register as a value.
wf_program_value wf_c_assign(wf_c_thread *thread, int target,
                             wf_program_value value);
wf_program_value wf_c_compute(wf_c_thread *thread, wf_rmw rmw,
                              wf_program_value left, wf_program_value right);
// One of the two must be a number.
wf_program_value wf_c_multiply(wf_c_thread *thread, wf_program_value left,
                               wf_program_value right);
// Signed, unless one of the two is unsigned.
wf_statement wf_c_compare(wf_c_thread *thread, wf_test_kind comparison,
                          wf_program_value left, wf_program_value right);
wf_statement wf_c_as_test(wf_c_thread *thread, wf_c_result result);
wf_program_value wf_c_as_value(wf_c_thread *thread, wf_c_result result);

#endif
