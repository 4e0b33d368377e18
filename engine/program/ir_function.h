// The state of the IR printer within one function. ir.c prints each
// function's frame, ir_block.c its control flow, and ir_statement.c the rest.
#ifndef WF_PROGRAM_IR_FUNCTION_H
#define WF_PROGRAM_IR_FUNCTION_H

#include "program/abi.h"
#include "program/ir_module.h"

typedef struct wf_ir_function {
  wf_arena *arena;
  wf_ir_module *module;
  wf_text *text;
  const wf_program *program;
  int thread;
  wf_kernel_arguments arguments;
  // These hold the spellings of IR values.
  const char **argument_values;
  const char *bases[WF_MAX_LOCATIONS]; // of those reached by name
  const char **pointers;               // of each statement, before its index
  const char *registers[WF_MAX_REGISTERS];
  const char *trip, *block;
  int register_count;     // one more than the highest that is assigned
  int serial;             // makes names unique
  WF_LIST(int) locations; // in the order of their first use
} wf_ir_function;

static inline const wf_statement *
wf_ir_statement_at(const wf_ir_function *function, int index) {
  return &function->program->threads.items[function->thread]
              .statements.items[index];
}

const char *wf_ir_value(const wf_ir_function *function, wf_program_value value);
// Of the statement at `index`.
const char *wf_ir_argument(const wf_ir_function *function, int index);
// A new name, for a value of that register or of WF_NO_REGISTER.
const char *wf_ir_new_value(wf_ir_function *function, int result);
void wf_ir_declare(wf_ir_function *function, const char *declaration);
// The address space of the statement's pointer: "ptr addrspace(1)".
const char *wf_ir_pointer_type(const wf_program *program,
                               const wf_statement *statement);
// The named ones, as abi.h says.
void wf_ir_set_up_barriers(wf_ir_function *function);
void wf_ir_print_simple(wf_ir_function *function, int index);
void wf_ir_print_statements(wf_ir_function *function, int first, int end);

#endif
