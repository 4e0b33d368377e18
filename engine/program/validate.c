// The rules that a program must keep: what LLVM IR accepts, and our limits.
#include "program/program.h"

#include <stdio.h>
#include <string.h>

#define BIT(number) (1U << (number))

typedef struct open_block {
  wf_operation operation; // WF_ELSE once an `if` has reached it
  int runs;               // of its body, over all trips of all loops around it
  bool in_loop;
} open_block;

typedef struct validator {
  const wf_program *program;
  const char *path;
  wf_error *error;
  int thread, line;
  bool assigned[WF_MAX_REGISTERS];
  open_block blocks[WF_MAX_NESTING + 1]; // the first is the thread itself
  int depth, choices, unrolled;
} validator;

#define REFUSE(state, ...)                                                     \
  wf_fail_at((state)->error, (state)->path, (state)->line, 0, __VA_ARGS__)

static bool check_ordering(const validator *state, const char *what,
                           wf_ordering ordering, unsigned allowed) {
  if (allowed & BIT(ordering))
    return true;
  char list[80] = "";
  for (int i = WF_UNORDERED; i < WF_ORDERING_COUNT; i++)
    if (allowed & BIT(i)) {
      strcat(list, !*list ? "" : i == WF_SEQ_CST ? " or " : ", ");
      strcat(list, wf_ordering_name((wf_ordering)i));
    }
  if (ordering == WF_PLAIN)
    return REFUSE(state, "%s needs an ordering: %s", what, list);
  return REFUSE(state, "%s cannot be %s; LLVM IR allows %s", what,
                wf_ordering_name(ordering), list);
}

static bool check_modifiers(const validator *state,
                            const wf_statement *statement) {
  const wf_operation_row *row = wf_row_of(statement->operation);
  const char *name = row->name;
  if (!row->orderings && statement->ordering != WF_PLAIN)
    return REFUSE(state, "%s takes no ordering", name);
  if (row->orderings &&
      !check_ordering(state, name, statement->ordering, row->orderings))
    return false;
  if (row->failure_orderings) {
    char failure[64];
    snprintf(failure, sizeof failure, "the failure of a %s", name);
    if (!check_ordering(state, failure, statement->failure_ordering,
                        row->failure_orderings))
      return false;
  }
  if (statement->is_volatile && !(row->operands & WF_TAKES_VOLATILE))
    return REFUSE(state, "%s cannot be volatile", name);
  if (statement->nontemporal && !(row->operands & WF_TAKES_NONTEMPORAL))
    return REFUSE(state, "%s cannot be nontemporal", name);
  if (statement->tag && !(row->operands & WF_TAKES_TAG))
    return REFUSE(state, "only a fence takes as(...)");
  if (statement->result == WF_NO_REGISTER)
    return row->result != WF_RESULT_REQUIRED ||
           REFUSE(state, "%s needs a register, as in 'r0 = %s x'", name, name);
  return row->result != WF_RESULT_NEVER ||
         REFUSE(state, "%s gives no value to assign", name);
}

static const wf_location *location_at(const validator *state, int index) {
  if (index >= 0 && index < state->program->locations.count)
    return &state->program->locations.items[index];
  REFUSE(state, "there is no location number %d", index);
  return NULL;
}

static bool check_address(const validator *state,
                          const wf_statement *statement) {
  const wf_location *location = location_at(state, statement->location);
  if (!location)
    return false;
  const wf_operation_row *row = wf_row_of(statement->operation);
  const char *name = row->name;
  bool local = location->space == WF_LOCAL;
  if (!(row->spaces & location->space))
    return REFUSE(state, "%s reads %s memory, but '%s' is %s", name,
                  local ? "global" : "local", location->name,
                  local ? "local" : "global");
  if (local && statement->pointer == WF_POINTER_BUFFER)
    return REFUSE(state, "a buffer is global memory, but '%s' is local",
                  location->name);
  if (!(row->pointers & BIT(statement->pointer)))
    return REFUSE(state, "%s cannot read through a %s pointer", name,
                  wf_pointer_name(statement->pointer));
  if (!(row->operands & WF_TAKES_DESTINATION))
    return true;
  location = location_at(state, statement->destination);
  return location && (location->space == WF_LOCAL ||
                      REFUSE(state, "%s writes a local, but '%s' is global",
                             name, location->name));
}

static bool check_register(const validator *state, uint32_t number) {
  return (number < WF_MAX_REGISTERS && state->assigned[number]) ||
         REFUSE(state, "P%d never assigns r%u", state->thread, number);
}

static bool check_value(const validator *state, wf_program_value value) {
  if (value.kind == WF_VALUE_TRIP && !state->blocks[state->depth].in_loop)
    return REFUSE(state, "'trip' has a value only inside a repeat");
  return value.kind != WF_VALUE_REGISTER || check_register(state, value.number);
}

static bool check_operands(const validator *state,
                           const wf_statement *statement) {
  if (wf_takes(statement->operation, WF_TAKES_REGISTER) &&
      statement->value.kind != WF_VALUE_REGISTER)
    return REFUSE(state, "%s takes a register",
                  wf_operation_name(statement->operation));
  if (wf_takes(statement->operation, WF_TAKES_TEST) &&
      !check_register(state, (uint32_t)statement->tested))
    return false;
  if (wf_takes(statement->operation, WF_TAKES_WAIT) &&
      (statement->count < 0 || statement->count > UINT8_MAX))
    return REFUSE(state, "a wait's count is at most %d", UINT8_MAX);
  return check_value(state, statement->value) &&
         check_value(state, statement->expected) &&
         (!wf_accesses_memory(statement) || check_address(state, statement));
}

static bool enter_block(validator *state, const wf_statement *statement) {
  if (state->depth == WF_MAX_NESTING)
    return REFUSE(state, "blocks nest deeper than the limit of %d",
                  WF_MAX_NESTING);
  open_block block = state->blocks[state->depth];
  block.operation = statement->operation;
  if (block.operation == WF_IF_CHOICE && ++state->choices > WF_MAX_CHOICES)
    return REFUSE(state, "P%d passes the limit of %d choices in a thread",
                  state->thread, WF_MAX_CHOICES);
  if (wf_takes(block.operation, WF_TAKES_TRIPS)) {
    if (statement->count < 1 || statement->count > WF_MAX_TRIPS)
      return REFUSE(state, "a repeat takes from 1 trip to the limit of %d",
                    WF_MAX_TRIPS);
    block.runs *= statement->count;
    block.in_loop = true;
  }
  state->blocks[++state->depth] = block;
  return true;
}

static bool check_structure(validator *state, const wf_statement *statement) {
  open_block *block = &state->blocks[state->depth];
  state->unrolled += block->runs;
  if (state->unrolled > WF_MAX_UNROLLED)
    return REFUSE(state, "P%d unrolls to more than the limit of %d statements",
                  state->thread, WF_MAX_UNROLLED);
  if (wf_opens_block(statement))
    return enter_block(state, statement);
  if (statement->operation == WF_ELSE) {
    if (!wf_does(block->operation, WF_DOES_BRANCH))
      return REFUSE(state, "this else has no if");
    block->operation = WF_ELSE;
  }
  if (statement->operation == WF_END && state->depth-- == 0)
    return REFUSE(state, "there is no block to end");
  return true;
}

static bool check_thread(validator *state) {
  const wf_thread *thread = &state->program->threads.items[state->thread];
  if (thread->agent < 0 || thread->agent > WF_MAX_PLACE ||
      thread->workgroup < 0 || thread->workgroup > WF_MAX_PLACE)
    return REFUSE(state, "P%d's agent or workgroup is past the limit of %d",
                  state->thread, WF_MAX_PLACE);
  if (thread->statements.count > WF_MAX_STATEMENTS)
    return REFUSE(state, "P%d passes the limit of %d statements in a thread",
                  state->thread, WF_MAX_STATEMENTS);
  for (int i = 0; i < thread->statements.count; i++) {
    int result = thread->statements.items[i].result;
    state->line = thread->statements.items[i].line;
    if (result < WF_NO_REGISTER || result >= WF_MAX_REGISTERS)
      return REFUSE(state, "r%d is past the limit of %d registers", result,
                    WF_MAX_REGISTERS);
    if (result != WF_NO_REGISTER)
      state->assigned[result] = true;
  }
  state->blocks[0] = (open_block){.operation = WF_END, .runs = 1};
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    state->line = statement->line;
    if (!check_modifiers(state, statement) ||
        !check_operands(state, statement) || !check_structure(state, statement))
      return false;
  }
  return state->depth == 0 ||
         REFUSE(state, "P%d leaves a block open", state->thread);
}

static bool check_condition(const validator *state) {
  const wf_condition *condition = state->program->condition;
  for (int i = 0; condition && i < condition->terms.count; i++) {
    const wf_term *term = &condition->terms.items[i];
    if (term->kind == WF_TERM_MEMORY && !location_at(state, term->index))
      return false;
    if (term->thread >= state->program->threads.count)
      return REFUSE(state, "the condition names P%d, which does not exist",
                    term->thread);
  }
  return true;
}

bool wf_validate_program(const wf_program *program, const char *path,
                         wf_error *error) {
  const validator start = {
      .program = program, .path = path ? path : "program", .error = error};
  if (program->threads.count == 0)
    return REFUSE(&start, "the test has no thread");
  if (program->threads.count > WF_MAX_THREADS)
    return REFUSE(&start, "more than the limit of %d threads", WF_MAX_THREADS);
  if (program->locations.count > WF_MAX_LOCATIONS)
    return REFUSE(&start, "more than the limit of %d locations",
                  WF_MAX_LOCATIONS);
  for (int i = 0; i < program->threads.count; i++) {
    validator state = start;
    state.thread = i;
    if (!check_thread(&state))
      return false;
  }
  return check_condition(&start);
}
