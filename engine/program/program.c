// What can be asked of a program: its words, its structure, a copy and a hash.
#include "program/program.h"

#include "program/condition.h"
#include <assert.h>
#include <string.h>
#include <xxhash.h>

wf_statement wf_new_statement(wf_operation operation) {
  return (wf_statement){.operation = operation, .result = WF_NO_REGISTER};
}

bool wf_accesses_memory(const wf_statement *statement) {
  switch (statement->operation) {
  case WF_LOAD:
  case WF_STORE:
  case WF_ATOMICRMW:
  case WF_CMPXCHG:
  case WF_DMA:
  case WF_SAMPLE:
  case WF_BVH:
    return true;
  default:
    return false;
  }
}

bool wf_opens_block(const wf_statement *statement) {
  return statement->operation == WF_IF ||
         statement->operation == WF_IF_CHOICE ||
         statement->operation == WF_REPEAT;
}

int wf_matching_end(const wf_thread *thread, int index) {
  for (int depth = 1;;) {
    index++;
    assert(index < thread->statements.count);
    const wf_statement *statement = &thread->statements.items[index];
    depth += wf_opens_block(statement);
    if (statement->operation == WF_END && --depth == 0)
      return index;
  }
}

bool wf_scope_holds(const wf_program *program, wf_scope scope, int a, int b) {
  const wf_thread *first = &program->threads.items[a];
  const wf_thread *second = &program->threads.items[b];
  if (a == b || scope == WF_SYSTEM)
    return true;
  if (scope < WF_WORKGROUP || first->agent != second->agent)
    return false;
  return scope > WF_WORKGROUP || first->workgroup == second->workgroup;
}

static const char *copy_string(wf_arena *arena, const char *text) {
  return text ? wf_copy_text(arena, text, strlen(text)) : NULL;
}

#define OWN_LIST(arena, list)                                                  \
  ((list)->items = WF_COPY(arena, (list)->items, (list)->count),               \
   (list)->capacity = (list)->count)

wf_program *wf_copy_program(wf_arena *arena, const wf_program *program) {
  wf_program *copy = WF_COPY(arena, program, 1);
  copy->name = copy_string(arena, program->name);
  copy->description = copy_string(arena, program->description);
  copy->llc_args = copy_string(arena, program->llc_args);
  OWN_LIST(arena, &copy->locations);
  for (int i = 0; i < copy->locations.count; i++)
    copy->locations.items[i].name =
        copy_string(arena, copy->locations.items[i].name);
  OWN_LIST(arena, &copy->threads);
  for (int i = 0; i < copy->threads.count; i++)
    OWN_LIST(arena, &copy->threads.items[i].statements);
  if (program->condition) {
    wf_condition *condition = WF_COPY(arena, program->condition, 1);
    OWN_LIST(arena, &condition->terms);
    for (int i = 0; i < condition->terms.count; i++)
      condition->terms.items[i].name =
          copy_string(arena, condition->terms.items[i].name);
    copy->condition = condition;
  }
  return copy;
}

static void pack(uint64_t *word, int bits, unsigned field) {
  *word = *word << bits | field;
}

enum { WORDS_PER_STATEMENT = 3 };

static void pack_statement(const wf_statement *statement, uint64_t *words) {
  bool atomic = statement->ordering != WF_PLAIN;
  uint64_t shape = statement->operation;
  pack(&shape, 8, (unsigned)(statement->result + 1));
  pack(&shape, 6, (unsigned)statement->location);
  pack(&shape, 6, (unsigned)statement->destination);
  pack(&shape, 2, statement->pointer);
  pack(&shape, 3, statement->ordering);
  pack(&shape, 3, statement->failure_ordering);
  pack(&shape, 3, atomic ? statement->scope : 0);
  pack(&shape, 1, atomic && statement->one_as);
  pack(&shape, 1, statement->is_volatile);
  pack(&shape, 1, statement->nontemporal);
  pack(&shape, 1, statement->negated);
  pack(&shape, 2, statement->tag);
  pack(&shape, 4, statement->rmw);
  pack(&shape, 2, statement->value.kind);
  pack(&shape, 2, statement->expected.kind);
  pack(&shape, 7, (unsigned)statement->tested);
  pack(&shape, 4, statement->counter);
  words[0] = shape;
  words[1] =
      (uint64_t)statement->value.number << 32 | statement->expected.number;
  words[2] = (uint64_t)statement->count;
}

uint64_t wf_hash_program(const wf_program *program) {
  uint64_t words[1 + WORDS_PER_STATEMENT * WF_MAX_STATEMENTS];
  assert(program->locations.count <= WF_MAX_LOCATIONS);
  size_t count = 0;
  words[count++] = program->form;
  for (int i = 0; i < program->locations.count; i++) {
    const wf_location *location = &program->locations.items[i];
    words[count++] = (uint64_t)location->space << 32 | location->initial;
  }
  uint64_t hash = XXH3_64bits(words, count * sizeof *words);
  if (program->llc_args && *program->llc_args)
    hash = XXH3_64bits_withSeed(program->llc_args, strlen(program->llc_args),
                                hash);
  for (int i = 0; i < program->threads.count; i++) {
    const wf_thread *thread = &program->threads.items[i];
    assert(thread->statements.count <= WF_MAX_STATEMENTS);
    words[0] =
        hash ^ ((uint64_t)thread->agent << 32) ^ (uint64_t)thread->workgroup;
    count = 1;
    for (int j = 0; j < thread->statements.count; j++) {
      pack_statement(&thread->statements.items[j], &words[count]);
      count += WORDS_PER_STATEMENT;
    }
    hash = XXH3_64bits(words, count * sizeof *words);
  }
  return hash;
}

const char *wf_operation_name(wf_operation operation) {
  static const char *const names[WF_OPERATION_COUNT] = {
      "load",    "store",     "atomicrmw", "cmpxchg", "fence", "dma",
      "barrier", "sample",    "bvh",       "use",     "set",   "softwait",
      "if",      "if choice", "else",      "repeat",  "end"};
  return names[operation];
}

const char *wf_pointer_name(wf_pointer pointer) {
  static const char *const names[WF_POINTER_COUNT] = {"direct", "flat",
                                                      "buffer", "uniform"};
  return names[pointer];
}

const char *wf_form_name(int bit_index) {
  static const char *const names[WF_FORM_COUNT] = {
      "call", "alias-scopes", "addrspacecast", "symbols", "unpinned"};
  return names[bit_index];
}
