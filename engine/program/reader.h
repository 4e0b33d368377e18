// What the readers of the three litmus formats share.
#ifndef WF_PROGRAM_READER_H
#define WF_PROGRAM_READER_H

#include "program/program.h"
#include "program/scanner.h"

typedef struct wf_reader {
  wf_scanner scanner;
  wf_program *program;
  // For each thread of a C test, the variable in each register, or NULL.
  const char *(*variables)[WF_MAX_REGISTERS];
} wf_reader;

// Each starts after the test's name, and stops before the condition.
void wf_read_amdgpu(wf_reader *reader);
void wf_read_c(wf_reader *reader, bool opencl);
void wf_read_condition(wf_reader *reader);

// The location that the token names, or -1.
int wf_find_location(const wf_reader *reader, wf_token token);
// These take one token each, and return 0 after an error.
int wf_read_location(wf_reader *reader);
int wf_read_new_location(wf_reader *reader, unsigned space);
int wf_read_register(wf_reader *reader);
// After its "[".
int wf_read_array_length(wf_scanner *scanner);
// Takes the "[" that must follow the name of an array, and of nothing else.
bool wf_open_index(wf_reader *reader, int location);
// Takes "PN" and adds that thread, if a thread comes next.
bool wf_read_thread_name(wf_reader *reader);
// Adds to the last thread.
void wf_add_statement(wf_reader *reader, wf_statement statement);
// The last thread.
wf_thread *wf_thread_being_read(const wf_reader *reader);
// False, after an error, if a block at this depth would nest too deep.
bool wf_may_nest(wf_reader *reader, int depth);

#endif
