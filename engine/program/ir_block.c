// Prints a thread's control flow as IR. Registers become SSA values, with a phi
// wherever an `if` or a loop joins two of them.
#include "program/ir_function.h"

#include <string.h>

static void start_block(wf_ir_function *function, const char *word,
                        int serial) {
  function->block = wf_format(function->arena, "%s%d", word, serial);
  wf_appendf(function->text, "\n%s:\n", function->block);
}

static int end_of(const wf_ir_function *function, int index) {
  return wf_matching_end(&function->program->threads.items[function->thread],
                         index);
}

// The index of the `else` of the `if` at `index`, or else of its `end`.
static int else_of(const wf_ir_function *function, int index, int end) {
  int at = index + 1;
  while (at < end && wf_ir_statement_at(function, at)->operation != WF_ELSE)
    at = wf_opens_block(wf_ir_statement_at(function, at))
             ? end_of(function, at) + 1
             : at + 1;
  return at;
}

// The registers as they leave a block.
typedef struct edge {
  const char *block;
  const char **registers;
} edge;

static edge leave_block(const wf_ir_function *function) {
  return (edge){function->block, WF_COPY(function->arena, function->registers,
                                         function->register_count)};
}

static void restore_registers(wf_ir_function *function, edge from) {
  for (int i = 0; i < function->register_count; i++)
    function->registers[i] = from.registers[i];
}

static void print_phi(wf_text *text, const char *value, int number, edge first,
                      edge second) {
  wf_appendf(text, "  %s = phi i32 [ %s, %%%s ], [ %s, %%%s ]\n", value,
             first.registers[number], first.block, second.registers[number],
             second.block);
}

static edge print_arm(wf_ir_function *function, const char *word, int serial,
                      int first, int end) {
  start_block(function, word, serial);
  wf_ir_print_statements(function, first, end);
  wf_appendf(function->text, "  br label %%join%d\n", serial);
  return leave_block(function);
}

static void print_test(wf_ir_function *function, const char *word, int serial,
                       const wf_statement *statement) {
  static const char *const predicates[][2] = {[WF_IS_EQUAL] = {"eq", "ne"},
                                              [WF_IS_LESS] = {"ult", "uge"},
                                              [WF_IS_GREATER] = {"ugt", "ule"}};
  wf_appendf(function->text, "  %%%s%d = icmp %s i32 %s, %s\n", word, serial,
             predicates[statement->comparison][statement->negated],
             wf_ir_value(function, wf_tested_value(statement)),
             wf_ir_value(function, statement->value));
}

static void print_if(wf_ir_function *function, int index, int end) {
  const wf_statement *statement = wf_ir_statement_at(function, index);
  int serial = function->serial++, middle = else_of(function, index, end);
  if (statement->operation == WF_IF_CHOICE)
    wf_appendf(function->text, "  %%taken%d = icmp ne i32 %s, 0\n", serial,
               wf_ir_argument(function, index));
  else
    print_test(function, "taken", serial, statement);
  wf_appendf(function->text,
             "  br i1 %%taken%d, label %%then%d, label %%%s%d\n", serial,
             serial, middle < end ? "else" : "join", serial);
  edge other = leave_block(function);
  edge taken = print_arm(function, "then", serial, index + 1, middle);
  restore_registers(function, other);
  if (middle < end)
    other = print_arm(function, "else", serial, middle + 1, end);
  start_block(function, "join", serial);
  for (int i = 0; i < function->register_count; i++) {
    if (strcmp(taken.registers[i], other.registers[i]) == 0)
      continue;
    function->registers[i] = wf_ir_new_value(function, i);
    print_phi(function->text, function->registers[i], i, taken, other);
  }
}

// Gives each register that the loop assigns a name for its phi.
static void rename_assigned(wf_ir_function *function, int index, int end,
                            edge entry) {
  for (int i = index + 1; i < end; i++) {
    int results[WF_MAX_RESULTS];
    int count = wf_list_results(wf_ir_statement_at(function, i), results);
    for (int *r = results; r < results + count; r++)
      if (function->registers[*r] == entry.registers[*r])
        function->registers[*r] = wf_ir_new_value(function, *r);
  }
}

// The header's phis need the body's values, so the body is printed aside first.
static void print_loop(wf_ir_function *function, int index, int end) {
  const wf_statement *statement = wf_ir_statement_at(function, index);
  bool counted = statement->operation == WF_REPEAT;
  int serial = function->serial++;
  wf_text *text = function->text, body = {.arena = function->arena};
  const char *outer_trip = function->trip;
  edge entry = leave_block(function);
  wf_appendf(text, "  br label %%loop%d\n", serial);
  start_block(function, "loop", serial);
  rename_assigned(function, index, end, entry);
  edge header = leave_block(function);
  if (counted)
    function->trip = wf_format(function->arena, "%%trip%d", serial);
  function->text = &body;
  wf_ir_print_statements(function, index + 1, end);
  function->text = text;
  function->trip = outer_trip;
  edge back = leave_block(function);
  if (counted)
    wf_appendf(text, "  %%trip%d = phi i32 [ 1, %%%s ], [ %%next%d, %%%s ]\n",
               serial, entry.block, serial, back.block);
  for (int i = 0; i < function->register_count; i++)
    if (header.registers[i] != entry.registers[i])
      print_phi(text, header.registers[i], i, entry, back);
  wf_append(text, wf_text_string(&body));
  if (counted)
    wf_appendf(text,
               "  %%next%d = add i32 %%trip%d, 1\n"
               "  %%again%d = icmp ule i32 %%next%d, %s\n",
               serial, serial, serial, serial, wf_ir_argument(function, index));
  else
    print_test(function, "again", serial, statement);
  wf_appendf(text, "  br i1 %%again%d, label %%loop%d, label %%done%d\n",
             serial, serial, serial);
  start_block(function, "done", serial);
}

void wf_ir_print_statements(wf_ir_function *function, int first, int end) {
  for (int i = first; i < end; i++) {
    const wf_statement *statement = wf_ir_statement_at(function, i);
    if (!wf_opens_block(statement)) {
      wf_ir_print_simple(function, i);
      continue;
    }
    int last = end_of(function, i);
    if (wf_does(statement->operation, WF_DOES_LOOP))
      print_loop(function, i, last);
    else
      print_if(function, i, last);
    i = last;
  }
}
