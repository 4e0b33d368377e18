// The rules that a program must keep: what LLVM IR accepts, and our limits.
#include "program/program.h"
#include "program/validate_waves.h"

#include <stdio.h>
#include <string.h>

#define BIT(number) (1U << (number))

typedef struct open_block {
  wf_operation operation; // WF_ELSE once an `if` has reached it
  int runs;               // of its body, over all trips of all loops around it
  int trips;              // of the innermost `repeat`, or 0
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

static bool check_availability(const validator *state,
                               const wf_statement *statement) {
  if (statement->av_none && statement->ordering == WF_PLAIN)
    return REFUSE(state, "only an atomic or a fence takes av(none)");
  if (!statement->available)
    return true;
  if (!wf_is_load_or_store(statement->operation) ||
      statement->ordering != WF_PLAIN)
    return REFUSE(state, "only a load or a store with no ordering takes av");
  if (statement->is_volatile || statement->nontemporal || statement->one_as)
    return REFUSE(state,
                  "an av access cannot be volatile, nontemporal or one-as");
  return statement->pointer != WF_POINTER_BUFFER ||
         REFUSE(state, "an av access cannot go through a buffer pointer");
}

static bool check_variant(const validator *state,
                          const wf_statement *statement) {
  const char *name = wf_operation_name(statement->operation);
  int width = statement->width;
  if (width && !wf_takes(statement->operation, WF_TAKES_WIDTH))
    return REFUSE(state, "%s takes no width; only a load or a store does",
                  name);
  if (width < 0 || width > 16 || width & (width - 1) || width == WF_WORD_BYTES)
    return REFUSE(state, "there is no width of %d bytes", width);
  if (width == 16 && statement->ordering != WF_PLAIN)
    return REFUSE(state, "an atomic is at most b64");
  if (statement->weak && !wf_takes(statement->operation, WF_TAKES_WEAK))
    return REFUSE(state, "only a cmpxchg can be weak");
  if (statement->has_success && (statement->operation != WF_CMPXCHG ||
                                 statement->result == WF_NO_REGISTER))
    return REFUSE(
        state,
        "only a cmpxchg assigns two registers, as in 'r0, r1 = cmpxchg'");
  if (statement->has_success && statement->success == statement->result)
    return REFUSE(state, "the old value and the flag need a register each");
  if (statement->tensor && statement->operation != WF_DMA_ASYNC)
    return REFUSE(state, "%s is no tensor copy", name);
  if (wf_takes(statement->operation, WF_TAKES_BARRIER) &&
      (statement->count < 0 || statement->count > WF_MAX_NAMED_BARRIERS))
    return REFUSE(state, "there is no named barrier %d", statement->count);
  return check_availability(state, statement);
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

static bool check_register(const validator *state, uint32_t number) {
  return (number < WF_MAX_REGISTERS && state->assigned[number]) ||
         REFUSE(state, "P%d never assigns r%u", state->thread, number);
}

static bool check_value(const validator *state, wf_program_value value) {
  if (value.kind == WF_VALUE_TRIP && !state->blocks[state->depth].trips)
    return REFUSE(state, "'trip' has a value only inside a repeat");
  return value.kind != WF_VALUE_REGISTER || check_register(state, value.number);
}

// The greatest that an index can be. A register's is cut down to the array.
static uint32_t greatest_index(const validator *state, wf_program_value index) {
  if (index.kind == WF_VALUE_TRIP)
    return (uint32_t)state->blocks[state->depth].trips;
  if (index.kind == WF_VALUE_LANE)
    return (uint32_t)state->program->threads.items[state->thread].more_lanes;
  return index.kind == WF_VALUE_NUMBER ? index.number : 0;
}

static bool check_index(const validator *state, const wf_location *location,
                        wf_program_value index) {
  if (!location->length)
    return (index.kind == WF_VALUE_NUMBER && !index.number) ||
           REFUSE(state, "'%s' is one word, and takes no index",
                  location->name);
  uint32_t greatest = greatest_index(state, index);
  if (greatest < (uint32_t)location->length)
    return check_value(state, index);
  if (index.kind == WF_VALUE_NUMBER)
    return REFUSE(state, "%s[%d] is outside the array's %d words",
                  location->name, (int32_t)greatest, location->length);
  return REFUSE(state, "'%s' reaches %u, but the last word of '%s' is %s[%d]",
                index.kind == WF_VALUE_TRIP ? "trip" : "lane", greatest,
                location->name, location->name, location->length - 1);
}

static bool check_wide(const validator *state, const wf_statement *statement,
                       const wf_location *location) {
  int words = wf_statement_words(statement), bits = 8 * statement->width;
  if (words == 1)
    return true;
  if (statement->index.kind != WF_VALUE_NUMBER ||
      statement->index.number % (uint32_t)words)
    return REFUSE(state,
                  "the index of a b%d access is a number, and a multiple of %d",
                  bits, words);
  return (int)statement->index.number + words <= location->length ||
         REFUSE(state,
                "a b%d access takes %d words, and passes the end of '%s'", bits,
                words, location->name);
}

static bool check_copy(const validator *state, const wf_statement *statement,
                       const wf_location *source) {
  const wf_program *program = state->program;
  const char *name = wf_operation_name(statement->operation);
  const wf_location *destination = location_at(state, statement->destination);
  if (!destination)
    return false;
  if (destination->space == source->space)
    return source->space == WF_GLOBAL
               ? REFUSE(state, "%s writes a local, but '%s' is global", name,
                        destination->name)
               : REFUSE(state,
                        "%s of a local writes a global, but '%s' is local",
                        name, destination->name);
  if (statement->tensor &&
      (program->threads.items[state->thread].more_lanes ||
       statement->index.kind != WF_VALUE_NUMBER ||
       statement->destination_index.kind != WF_VALUE_NUMBER))
    return REFUSE(state, "a tensor copy is for a thread of one lane, and its "
                         "indices are numbers");
  if (program->threads.items[state->thread].more_lanes &&
      wf_copied_index(program, statement).kind != WF_VALUE_LANE)
    return REFUSE(state,
                  "each lane copies its own word of LDS, so in a thread "
                  "of several lanes that side of a DMA is an array's [lane]");
  return check_index(state, destination, statement->destination_index);
}

static bool check_address(const validator *state,
                          const wf_statement *statement) {
  const wf_location *location = location_at(state, statement->location);
  if (!location)
    return false;
  const wf_operation_row *row = wf_row_of(statement->operation);
  const char *name = row->name;
  bool local = location->space == WF_LOCAL;
  bool copies = row->operands & WF_TAKES_DESTINATION;
  if (!(row->spaces & location->space))
    return REFUSE(state, "%s reads %s memory, but '%s' is %s", name,
                  local ? "global" : "local", location->name,
                  local ? "local" : "global");
  if (local && !copies && statement->pointer == WF_POINTER_BUFFER)
    return REFUSE(state, "a buffer is global memory, but '%s' is local",
                  location->name);
  if (local && statement->available)
    return REFUSE(state, "av is for global memory, but '%s' is local",
                  location->name);
  if (location->length && wf_is_image_access(statement->operation))
    return REFUSE(state,
                  "%s reads a location of one word, but '%s' is an array", name,
                  location->name);
  if (!(row->pointers & BIT(statement->pointer)))
    return REFUSE(state, "%s cannot %s through a %s pointer", name,
                  copies && local ? "write" : "read",
                  wf_pointer_name(statement->pointer));
  return check_index(state, location, statement->index) &&
         check_wide(state, statement, location) &&
         (!copies || check_copy(state, statement, location));
}

static bool check_operands(const validator *state,
                           const wf_statement *statement) {
  if (wf_takes(statement->operation, WF_TAKES_REGISTER) &&
      statement->value.kind != WF_VALUE_REGISTER)
    return REFUSE(state, "%s takes a register",
                  wf_operation_name(statement->operation));
  if (wf_takes(statement->operation, WF_TAKES_TEST) &&
      !check_value(state, wf_tested_value(statement)))
    return false;
  if (wf_takes(statement->operation, WF_TAKES_SUM) &&
      (statement->rmw < WF_RMW_ADD || statement->rmw > WF_RMW_XOR))
    return REFUSE(state, "arithmetic is one of + - & | ^");
  if (wf_takes(statement->operation, WF_TAKES_WAIT | WF_TAKES_MARKS) &&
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
    block.trips = statement->count;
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

static bool note_results(validator *state, const wf_statement *statement) {
  int results[WF_MAX_RESULTS];
  for (int i = wf_list_results(statement, results) - 1; i >= 0; i--) {
    if (results[i] < 0 || results[i] >= WF_MAX_REGISTERS)
      return REFUSE(state, "r%d is past the limit of %d registers", results[i],
                    WF_MAX_REGISTERS);
    state->assigned[results[i]] = true;
  }
  return true;
}

static bool check_seat(const validator *state) {
  const wf_program *program = state->program;
  const wf_thread *thread = &program->threads.items[state->thread];
  if (thread->more_lanes < 0 || thread->more_lanes >= WF_MAX_LANES)
    return REFUSE(state, "P%d passes the limit of %d lanes", state->thread,
                  WF_MAX_LANES);
  if (thread->cluster < 0 ||
      thread->cluster > (program->has_clusters ? WF_MAX_PLACE : 0))
    return REFUSE(state, "the test has no cluster %d", thread->cluster);
  for (int other = 0; other < state->thread; other++)
    if (wf_scope_holds(program, WF_WORKGROUP, other, state->thread) &&
        !wf_scope_holds(program, WF_CLUSTER, other, state->thread))
      return REFUSE(state,
                    "P%d and P%d are in one workgroup but in two clusters; "
                    "workgroup numbers are per agent",
                    other, state->thread);
  return true;
}

static bool check_thread(validator *state) {
  const wf_thread *thread = &state->program->threads.items[state->thread];
  if (thread->agent < 0 || thread->agent > WF_MAX_PLACE ||
      thread->workgroup < 0 || thread->workgroup > WF_MAX_PLACE)
    return REFUSE(state, "P%d's agent or workgroup is past the limit of %d",
                  state->thread, WF_MAX_PLACE);
  if (thread->statements.count)
    state->line = thread->statements.items[0].line;
  if (!check_seat(state))
    return false;
  if (thread->statements.count > WF_MAX_STATEMENTS)
    return REFUSE(state, "P%d passes the limit of %d statements in a thread",
                  state->thread, WF_MAX_STATEMENTS);
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    state->line = statement->line;
    if (!check_variant(state, statement) || !note_results(state, statement))
      return false;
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
    if (term->kind == WF_TERM_REGISTER &&
        term->part > state->program->threads.items[term->thread].more_lanes)
      return REFUSE(state, "P%d has no lane %d", term->thread, term->part);
    if (term->kind == WF_TERM_MEMORY &&
        term->part >= wf_location_words(location_at(state, term->index)))
      return REFUSE(state, "the condition names a word past the end of '%s'",
                    location_at(state, term->index)->name);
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
  for (int i = 0; i < program->locations.count; i++)
    if (program->locations.items[i].length < 0 ||
        program->locations.items[i].length > WF_MAX_LENGTH)
      return REFUSE(&start, "an array passes the limit of %d words",
                    WF_MAX_LENGTH);
  for (int i = 0, lanes = 0; i < program->threads.count; i++) {
    validator state = start;
    state.thread = i;
    if (!check_thread(&state))
      return false;
    lanes += 1 + program->threads.items[i].more_lanes;
    if (lanes > WF_MAX_THREADS)
      return REFUSE(
          &state,
          "more than the limit of %d threads, each lane counting as one",
          WF_MAX_THREADS);
  }
  return check_condition(&start) &&
         wf_validate_waves(program, start.path, error);
}
