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

static bool is_local(const wf_program *program, const wf_statement *statement) {
  return program->locations.items[statement->location].space == WF_LOCAL;
}

// Fills in what identifies the argument that a statement needs, if any.
static bool needed_argument(const wf_program *program, int thread, int index,
                            wf_argument *argument) {
  const wf_statement *statement =
      &program->threads.items[thread].statements.items[index];
  wf_operation operation = statement->operation;
  if (operation == WF_IF_CHOICE || operation == WF_REPEAT) {
    *argument = (wf_argument){
        .kind = operation == WF_REPEAT ? WF_ARGUMENT_COUNT : WF_ARGUMENT_CHOICE,
        .location = -1,
        .statement = index};
    return true;
  }
  if (!wf_accesses_memory(statement))
    return false;
  *argument = (wf_argument){.location = statement->location, .statement = -1};
  if (operation == WF_SAMPLE)
    argument->kind = WF_ARGUMENT_IMAGE;
  else if (operation == WF_BVH)
    argument->kind = WF_ARGUMENT_BVH;
  else if (statement->pointer == WF_POINTER_BUFFER)
    argument->kind = operation == WF_DMA ? WF_ARGUMENT_DMA : WF_ARGUMENT_BUFFER;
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
  argument.size = argument_sizes[argument.kind];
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
  if (statement->operation == WF_SAMPLE || statement->operation == WF_BVH ||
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
  if (!seen->numbers[location])
    seen->numbers[location] = ++seen->count;
  const wf_location *place = &program->locations.items[location];
  const uint32_t fields[] = {seen->numbers[location], place->space};
  hash = XXH3_64bits_withSeed(fields, sizeof fields, hash);
  return named ? XXH3_64bits_withSeed(place->name, strlen(place->name), hash)
               : hash;
}

static uint64_t hash_fields(const wf_statement *statement, uint64_t hash) {
  // A loop's count is an argument, and no part of the kernel.
  int count = statement->operation == WF_REPEAT ? 0 : statement->count;
  const uint32_t fields[] = {
      statement->operation,
      (uint32_t)statement->result,
      statement->pointer,
      statement->ordering,
      statement->failure_ordering,
      statement->scope,
      statement->one_as,
      statement->is_volatile,
      statement->nontemporal,
      statement->negated,
      statement->tag,
      statement->rmw,
      statement->value.kind,
      statement->value.number,
      statement->expected.kind,
      statement->expected.number,
      (uint32_t)statement->tested,
      (uint32_t)count,
      statement->counter,
  };
  return XXH3_64bits_withSeed(fields, sizeof fields, hash);
}

uint64_t wf_hash_thread(const wf_program *program, int thread) {
  const wf_thread *body = &program->threads.items[thread];
  numbering seen = {0};
  uint64_t hash = XXH3_64bits(&program->form, sizeof program->form);
  for (int i = 0; i < body->statements.count; i++) {
    const wf_statement *statement = &body->statements.items[i];
    hash = hash_fields(statement, hash);
    if (wf_accesses_memory(statement))
      hash = hash_location(program, &seen, statement->location,
                           wf_reaches_by_name(program, statement), hash);
    if (statement->operation == WF_DMA)
      hash = hash_location(program, &seen, statement->destination, true, hash);
  }
  return hash;
}
