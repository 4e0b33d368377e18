// A thread's kernel arguments, and the hash that says when two threads are one
// kernel.
#include "program/abi.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static const int argument_sizes[] = {
    [WF_ARGUMENT_GLOBAL] = 8,  [WF_ARGUMENT_FLAT] = 8,
    [WF_ARGUMENT_BUFFER] = 16, [WF_ARGUMENT_DMA] = 16,
    [WF_ARGUMENT_IMAGE] = 32,  [WF_ARGUMENT_SAMPLER] = 16,
    [WF_ARGUMENT_BVH] = 16,    [WF_ARGUMENT_CHOICE] = 4,
    [WF_ARGUMENT_COUNT] = 4,
};

static_assert(WF_COUNT(argument_sizes) == WF_ARGUMENT_COUNT + 1,
              "a size for each kind, of which the count is the last");

static bool is_local(const wf_program *program, const wf_statement *statement) {
  int location = wf_addressed_location(program, statement);
  return program->locations.items[location].space == WF_LOCAL;
}

// Fills in what identifies the argument that a statement needs, if any.
static bool needed_argument(const wf_program *program, int thread, int index,
                            wf_argument *argument) {
  const wf_statement *statement =
      &program->threads.items[thread].statements.items[index];
  const wf_operation_row *row = wf_row_of(statement->operation);
  if (!wf_accesses_memory(statement)) {
    *argument = (wf_argument){
        .kind = row->own_argument, .location = -1, .statement = index};
    return row->has_own_argument;
  }
  *argument = (wf_argument){
      .location = wf_addressed_location(program, statement), .statement = -1};
  if (row->has_own_argument)
    argument->kind = row->own_argument;
  else if (statement->pointer == WF_POINTER_BUFFER)
    argument->kind = row->descriptor;
  else if (statement->pointer == WF_POINTER_FLAT)
    argument->kind = WF_ARGUMENT_FLAT;
  else if (statement->pointer == WF_POINTER_DIRECT &&
           !is_local(program, statement))
    argument->kind = WF_ARGUMENT_GLOBAL;
  else
    return false;
  return true;
}

static const wf_argument *find(const wf_kernel_arguments *arguments,
                               wf_argument wanted) {
  for (int i = 0; i < arguments->count; i++) {
    const wf_argument *argument = &arguments->items[i];
    if (argument->kind == wanted.kind &&
        argument->location == wanted.location &&
        argument->statement == wanted.statement)
      return argument;
  }
  return NULL;
}

static void add(wf_arena *arena, wf_kernel_arguments *arguments,
                wf_argument argument) {
  if (find(arguments, argument))
    return;
  int end = 0;
  if (arguments->count) {
    const wf_argument *last = &arguments->items[arguments->count - 1];
    end = last->offset + last->size;
  }
  assert((int)argument.kind < WF_COUNT(argument_sizes));
  argument.size = argument_sizes[argument.kind];
  assert(argument.size && !(argument.size & (argument.size - 1)));
  argument.offset = (end + argument.size - 1) & -argument.size;
  *WF_PUSH(arena, arguments) = argument;
}

wf_kernel_arguments wf_thread_arguments(wf_arena *arena,
                                        const wf_program *program, int thread) {
  const wf_argument sampler = {
      .kind = WF_ARGUMENT_SAMPLER, .location = -1, .statement = -1};
  wf_kernel_arguments arguments = {0};
  for (int i = 0; i < program->threads.items[thread].statements.count; i++) {
    wf_argument argument;
    if (!needed_argument(program, thread, i, &argument))
      continue;
    add(arena, &arguments, argument);
    if (argument.kind == WF_ARGUMENT_IMAGE)
      add(arena, &arguments, sampler);
  }
  return arguments;
}

const wf_argument *wf_statement_argument(const wf_kernel_arguments *arguments,
                                         const wf_program *program, int thread,
                                         int index) {
  wf_argument wanted;
  return needed_argument(program, thread, index, &wanted)
             ? find(arguments, wanted)
             : NULL;
}

bool wf_reaches_by_name(const wf_program *program,
                        const wf_statement *statement) {
  if (wf_is_image_access(statement->operation) ||
      statement->pointer == WF_POINTER_BUFFER)
    return false;
  if (statement->pointer == WF_POINTER_FLAT &&
      !(program->form & WF_FORM_ADDRSPACECAST))
    return false;
  return statement->pointer == WF_POINTER_UNIFORM ||
         is_local(program, statement) || (program->form & WF_FORM_SYMBOLS);
}

// Locations are numbered by first use, and named only where the code names
// them, so that threads which differ in nothing else share a kernel.
typedef struct numbering {
  uint8_t numbers[WF_MAX_LOCATIONS], count;
} numbering;

static uint64_t hash_location(const wf_program *program, numbering *seen,
                              int location, bool named, uint64_t hash) {
  assert(0 <= location && location < program->locations.count);
  if (!seen->numbers[location])
    seen->numbers[location] = ++seen->count;
  const wf_location *place = &program->locations.items[location];
  const uint32_t fields[] = {seen->numbers[location],
                             place->space | (uint32_t)place->length << 8};
  hash = XXH3_64bits_withSeed(fields, sizeof fields, hash);
  return named ? XXH3_64bits_withSeed(place->name, strlen(place->name), hash)
               : hash;
}

static uint64_t hash_fields(wf_statement statement, uint64_t hash) {
  statement.location = statement.destination = 0;
  // A loop's count is an argument, and no part of the kernel.
  if (wf_takes(statement.operation, WF_TAKES_TRIPS))
    statement.count = 0;
  uint64_t words[WF_MAX_STATEMENT_WORDS];
  int count = wf_pack_statement(&statement, words);
  return XXH3_64bits_withSeed(words, (size_t)count * sizeof *words, hash);
}

static uint64_t hash_members(const wf_program *program, int thread,
                             uint64_t hash) {
  if (!wf_awaits_named_barriers(program, thread))
    return hash;
  uint8_t members[WF_MAX_NAMED_BARRIERS];
  for (int i = 0; i < WF_MAX_NAMED_BARRIERS; i++)
    members[i] = (uint8_t)wf_count_members(program, thread, i + 1);
  return XXH3_64bits_withSeed(members, sizeof members, hash);
}

uint64_t wf_hash_thread(const wf_program *program, int thread) {
  const wf_thread *body = &program->threads.items[thread];
  numbering seen = {0};
  unsigned frame = program->form | (unsigned)(body->more_lanes > 0)
                                       << WF_FORM_COUNT;
  uint64_t hash = XXH3_64bits(&frame, sizeof frame);
  for (int i = 0; i < body->statements.count; i++) {
    const wf_statement *statement = &body->statements.items[i];
    hash = hash_fields(*statement, hash);
    if (wf_accesses_memory(statement))
      hash = hash_location(program, &seen,
                           wf_addressed_location(program, statement),
                           wf_reaches_by_name(program, statement), hash);
    if (wf_takes(statement->operation, WF_TAKES_DESTINATION))
      hash = hash_location(program, &seen, wf_copied_local(program, statement),
                           true, hash + wf_copies_out(program, statement));
  }
  return hash_members(program, thread, hash);
}
